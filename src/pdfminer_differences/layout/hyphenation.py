"""Joins the words that are hyphenated at the end of a line."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from pdfminer_differences.data.english_words import is_english_word
from pdfminer_differences.layout.model import Block, Line, is_space
from pdfminer_differences.lazy_regex import compile_lazily

_DASHES = ("–", "—")
_HYPHENS = ("-", "\u2010", "\xad", *_DASHES)
_MAX_SIZE_DIFFERENCE_RATIO = 0.06  # footnotes are at least a point smaller than the body
_WORD_HEAD = compile_lazily(r"(?<!\w)(\w+)([-\u2010\xad–—])\s*\Z")
_WORD_TAIL = compile_lazily(r"\s*(\w+)")
_LINE_END_HYPHEN = compile_lazily(r"[-\u2010\xad] *\n")
_HYPHENATED_WORD = compile_lazily(r"(?<!\w)\w++[-\u2010\xad] *\n *\w+")
_WORD = compile_lazily(r"\w++(?:-\w++)*+")
_MAX_WORD_LENGTH = 100  # characters; bounds the search at the end of a block
# A suspended hyphen precedes these, as in "pre- and post-war".
_CONJUNCTIONS = frozenset({"and", "or", "und", "oder"})
_MAX_LEXICON_ENTRIES = 50_000  # in each counter; the rarer half is then dropped
_ENGLISH_FUNCTION_WORDS = ("the", "of", "and", "to", "with", "that")
_MIN_FUNCTION_WORD_RATIO = 0.04  # they are about 0.15 of English prose
# These form closed words freely, so no word list has all of their derivatives.
_PREFIXES = frozenset(
    "anti auto bi bio co counter de dis electro en extra geo hetero homo hydro hyper hypo in inter "
    "intra macro meta micro mis mono multi nano neuro out over para photo poly post pre pro re "
    "semi sub super trans tri ultra un under up".split()
)
_SUFFIXES = frozenset(
    "ability able ally ant ants ate hood ion ions less ness ship some ward wise".split()
)
# These affixes are written with a hyphen, unless the word list has the closed form.
_HYPHENATED_PREFIXES = frozenset({"non", "pseudo", "quasi", "self", "socio"})
_HYPHENATED_SUFFIXES = frozenset(
    "based dependent derived driven free induced like mediated related rich specific".split()
)
_MIN_COMPONENT_LENGTH = 3  # a shorter word is more often a syllable: "tax-on"
_STEM_LENGTH = 5  # the inflections of a compound's second word share these first letters


class HyphenationLexicon:
    """Counts of the words and hyphenated compounds on the pages read so far, in bounded memory."""

    def __init__(self) -> None:
        self._word_counts: Counter[str] = Counter()
        self._compound_counts: Counter[tuple[str, str]] = Counter()
        self._total_word_count = 0

    def add_text(self, text: str) -> None:
        """Count the words of `text`, except those that are hyphenated at the end of a line."""
        if _LINE_END_HYPHEN.search(text):  # far quicker than the search for whole words
            text = _HYPHENATED_WORD.sub(" ", text)
        words = _WORD.findall(text.casefold().replace("\u2010", "-"))
        self._total_word_count += len(words)
        self._word_counts.update("-".join(words).split("-"))
        self._compound_counts.update(
            (head, tail[:_STEM_LENGTH])
            for word in words
            if "-" in word
            for head, tail in pairwise(word.split("-"))
        )
        self._word_counts = _drop_rare_entries(self._word_counts)
        self._compound_counts = _drop_rare_entries(self._compound_counts)

    def choose_joiner(self, line: str, next_line: str, is_same_paragraph: bool) -> str | None:
        """Return "" or a hyphen to join the word split over two lines, or None if none is split.

        The result replaces the final hyphen of `line`. Both may be whole blocks.
        """
        head_match = _WORD_HEAD.search(line, max(0, len(line) - _MAX_WORD_LENGTH))
        tail_match = _WORD_TAIL.match(next_line)
        if not head_match or not tail_match:
            return None
        head, hyphen, tail = *head_match.groups(), tail_match[1]
        if hyphen in _DASHES:  # it has no space before it, so it has none after it
            return hyphen if is_same_paragraph else None
        word_count = self._word_counts[(head + tail).casefold()]
        compound_count = self._compound_counts[head.casefold(), tail.casefold()[:_STEM_LENGTH]]
        # The next block may be a heading or a page number, which never starts with a lowercase
        # letter.
        is_unrelated = not (is_same_paragraph or tail[0].islower())
        if word_count > compound_count or (hyphen == "\xad" and not is_unrelated):
            return ""
        if compound_count:
            return hyphen
        if is_unrelated or tail in _CONJUNCTIONS:
            return None
        # A compound breaks after one of its words: "state-of-the-art", but "non-deter-ministic".
        if (
            line.endswith(("-", "\u2010"), 0, head_match.start())
            and self._word_counts[head.casefold()]
        ):
            return hyphen
        is_one_word = head[-1].isalpha() and tail[0].isalpha() and not tail[0].isupper()
        return "" if is_one_word and not self._is_english_compound(head, tail) else hyphen

    def _is_english_compound(self, head: str, tail: str) -> bool:
        """Return True if `head` and `tail` are two words of an English text, and form no third.

        Other languages, such as German, write new compounds closed.
        """
        function_word_count = sum(self._word_counts[word] for word in _ENGLISH_FUNCTION_WORDS)
        if function_word_count <= _MIN_FUNCTION_WORD_RATIO * self._total_word_count:
            return False
        is_acronym = len(head) > 1 and head.isupper()
        head, tail = head.casefold(), tail.casefold()
        if head in _PREFIXES or tail in _SUFFIXES or self._is_word_form(head + tail):
            return False
        if head in _HYPHENATED_PREFIXES or tail in _HYPHENATED_SUFFIXES:
            return True
        return self._is_component(tail) and (is_acronym or self._is_component(head))

    def _is_component(self, word: str) -> bool:
        return len(word) >= _MIN_COMPONENT_LENGTH and self._is_word(word)

    def _is_word_form(self, word: str) -> bool:
        """Return True if `word`, its singular or its plural is known."""
        return any(map(self._is_word, (word, word.removesuffix("s"), f"{word}s")))

    def _is_word(self, word: str) -> bool:
        return word in self._word_counts or is_english_word(word)


def _drop_rare_entries[Key](counts: Counter[Key]) -> Counter[Key]:
    if len(counts) <= _MAX_LEXICON_ENTRIES:
        return counts
    return Counter(dict(counts.most_common(_MAX_LEXICON_ENTRIES // 2)))


def join_hyphenated_words(
    lines: Sequence[Line], blocks: Sequence[Block], lexicon: HyphenationLexicon
) -> None:
    """Move the tail of each hyphenated word to the line that has its head.

    `lines` are in reading order, and `blocks` is empty if they are not grouped. A line that held
    only a tail is left empty.
    """
    block_starts = {line for block in blocks for line in block.lines[:1]}
    texts = {line: text for line in lines if (text := line.text)}
    lexicon.add_text("\n".join(texts.values()))
    head_line = None
    for line, next_line in pairwise(texts):
        head_line = line if line.items or not head_line else head_line
        if not texts[line].endswith(_HYPHENS) or line.is_code or next_line.is_code:
            continue
        is_below = _is_below(line, next_line)
        if is_below or _starts_next_column(line, next_line):
            is_near = is_below and line.y0 - next_line.y1 < line.size
            size_difference = abs(line.size - next_line.size)
            is_similar_size = size_difference < line.size / 2
            # Another block in another size is a footnote or a caption, whatever it starts with.
            is_other_block = not is_near or next_line in block_starts
            if is_other_block and size_difference > _MAX_SIZE_DIFFERENCE_RATIO * line.size:
                continue
            joiner = lexicon.choose_joiner(
                head_line.text, next_line.text, is_near and is_similar_size
            )
            if joiner is not None:
                _move_word_tail(head_line, next_line, joiner)


def _is_below(line: Line, next_line: Line) -> bool:
    y_offset = line.y0 - next_line.y0
    is_under = line.size / 2 < y_offset < 3 * line.size and next_line.x0 < line.x1
    return is_under and line.rotation == next_line.rotation


def _starts_next_column(line: Line, next_line: Line) -> bool:
    return next_line.y0 - line.y0 > 2 * line.size and next_line.x0 > line.x1


def _move_word_tail(line: Line, next_line: Line, joiner: str) -> None:
    """Move the first word of `next_line` to `line`, replacing the final hyphen with `joiner`."""
    while is_space(line.items[-1]):
        line.items.pop()
    hyphen_glyph = next(glyph for glyph in reversed(line.glyphs) if glyph.text)
    hyphen_glyph.text = hyphen_glyph.text.rstrip()[:-1] + joiner
    tail = next_line.words[0].glyphs
    remaining_items = next_line.items[next_line.items.index(tail[-1]) + 1 :]
    line.set_items([*line.items, *tail])
    if tail_scripts := {g: next_line.scripts[g] for g in tail if g in next_line.scripts}:
        line.set_scripts({**line.scripts, **tail_scripts})
    start = next(
        (i for i, g in enumerate(remaining_items) if not is_space(g)), len(remaining_items)
    )
    next_line.set_items(remaining_items[start:])
    line.is_rearranged = line.is_reordered = next_line.is_rearranged = True
