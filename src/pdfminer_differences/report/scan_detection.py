"""Detects pages that need OCR: scans, garbled OCR layers and text drawn as outlines."""

import re
from collections.abc import Sequence

from pdfminer_differences.content.graphics_objects import GraphicsObject
from pdfminer_differences.geometry import BBox, compute_area, intersect_bboxes, rotate_bbox
from pdfminer_differences.layout.model import Line
from pdfminer_differences.page.model import Page

_SURROUNDING_PUNCTUATION = re.compile(r"^[(\[\"'“‘„«¿¡]+|[)\]\"'”’“».,:;!?*%]+$")
_NOISE_TOKEN = re.compile(r"[|~^`_\\{}\[\]<>¦¬°;:,.'‘’\"“”!«»®©¢¥]+")
_MALFORMED_WORD = re.compile(
    r"^[a-z][A-Z]|[a-z][A-Z](?![a-z]{2})|[A-Z]{2}[a-z]+[A-Z]|[A-Z]{3}[a-z]{2}"  # except camelCase
    r"|[a-z]\d+[A-Za-z]|[A-Za-z][|~^`\\{}\[\]¦¬;!?$%¢¥£§]|[|~^`\\{}\]¦¬;!?][A-Za-z]"
    r"|^[b-df-hj-np-tv-xz]{4,}$|([a-z])\1\1"
)
_MIN_MALFORMED_WORDS = 8
# Accurate OCR has under 10% malformed words. Between these ratios, stop words and accents decide.
_SUSPECT_MALFORMED_RATIO, _CONCLUSIVE_MALFORMED_RATIO = 0.15, 0.35
# An English OCR model outputs short fragments for another script: aot aged at tika siz a.
_LONG_WORD_LENGTH, _MIN_LONG_WORD_RATIO, _MIN_FRAGMENT_COUNT, _MIN_LOWERCASE_RATIO = 7, 0.1, 30, 0.6
# Stop words of the languages that are written without accents; even simple prose contains them.
_STOP_WORD = re.compile("the|and|you|was|with|for|het|een|und|der|die|que|che|les|yang|dan|kwa|ang")
_MIN_STOP_WORD_RATIO, _MIN_ACCENTED_RATIO = 0.02, 0.1


def is_garbled_ocr(words: Sequence[str]) -> bool:
    # Distinct words are counted, or a table's ruling lines and a form's leaders would dominate.
    noise_tokens = set(filter(_NOISE_TOKEN.fullmatch, words))
    stripped_words = [
        _SURROUNDING_PUNCTUATION.sub("", word) for word in words if any(map(str.isalpha, word))
    ]
    malformed_count = len(noise_tokens) + len(set(filter(_MALFORMED_WORD.search, stripped_words)))
    malformed_ratio = (
        malformed_count / (len(noise_tokens) + len(set(stripped_words)))
        if malformed_count >= _MIN_MALFORMED_WORDS
        else 0
    )
    if malformed_ratio >= _CONCLUSIVE_MALFORMED_RATIO:
        return True
    stop_word_count = sum(bool(_STOP_WORD.fullmatch(word.lower())) for word in stripped_words)
    accented_count = sum(word.isalpha() and not word.isascii() for word in stripped_words)
    if stop_word_count >= _MIN_STOP_WORD_RATIO * len(
        stripped_words
    ) or accented_count >= _MIN_ACCENTED_RATIO * len(stripped_words):
        return False
    return malformed_ratio >= _SUSPECT_MALFORMED_RATIO or _has_only_fragments(stripped_words)


def _has_only_fragments(words: Sequence[str]) -> bool:
    lowercase_words = [word for word in words if word.isalpha() and word.islower()]
    is_prose = len(set(lowercase_words)) >= _MIN_FRAGMENT_COUNT and len(
        lowercase_words
    ) >= _MIN_LOWERCASE_RATIO * len(words)
    return is_prose and sum(
        len(word) >= _LONG_WORD_LENGTH for word in lowercase_words
    ) < _MIN_LONG_WORD_RATIO * len(lowercase_words)


UNDECODABLE_CONTENT, SCANNED_PAGE, OUTLINED_TEXT = (
    "content that cannot be decoded",
    "a scan",
    "text drawn as outlines",
)
GARBLED_OCR = "an OCR layer that is junk"
OCR_REASONS = (UNDECODABLE_CONTENT, SCANNED_PAGE, OUTLINED_TEXT, GARBLED_OCR)

# The fraction of the page area that images must cover for the page to be a scan.
_MIN_COVERAGE_WITHOUT_TEXT = 0.05  # a smaller image is a logo
_MIN_COVERAGE_WITH_MARGIN_TEXT = 0.6
_MIN_COVERAGE_WITH_STAMP = 0.8
# A scan may also have real text: a library's notice in the margin, or a stamp at any position.
_MARGIN_RATIO = 0.12  # of the page, on each side
_MAX_STAMP_GLYPHS, _MAX_STAMP_LINES = 100, 2
# A cover page or a slide also has few words over an image, but in a large font size.
_MIN_TITLE_SIZE_RATIO, _MIN_TITLE_WORDS = (
    0.02,
    3,
)  # of the longer side: 17 points on A4
_MIN_OCR_WORDS = 8  # a shorter OCR layer cannot be validated

_LETTER_HEIGHT_RANGE = 2, 60  # points
# A chart's markers repeat one or two contours, whereas the letters of a sentence have many.
_MIN_LETTER_CONTOURS, _MIN_DISTINCT_CONTOURS = 30, 12
_MIN_LETTERS_PER_BASELINE = 3  # letters share baselines, unlike the parts of a drawing


def find_ocr_reason(page: Page, is_ocr_layer: bool) -> str | None:
    """Return the reason why `page` needs OCR regardless of its fonts, or None."""
    if page.is_incomplete:
        return UNDECODABLE_CONTENT
    if is_ocr_layer and is_garbled_ocr(" ".join(line.text for line in page.lines).split()):
        return GARBLED_OCR
    body = [line for line in page.lines if not _is_in_margin(line, page.crop_box)]
    glyph_count = sum(len(line.items) for line in body) if page.lines else len(page.glyphs)
    if glyph_count >= _MAX_STAMP_GLYPHS and not 0 < len(body) <= _MAX_STAMP_LINES:
        return None
    shapes = page.content.graphics_objects
    image_bboxes = (shape.bbox for shape in shapes if shape.kind == "image")
    covered_area = sum(
        compute_area(intersect_bboxes(bbox, page.crop_box)) for bbox in image_bboxes if bbox
    )
    min_coverage = (
        _MIN_COVERAGE_WITH_STAMP
        if glyph_count
        else _MIN_COVERAGE_WITH_MARGIN_TEXT
        if page.glyphs
        else _MIN_COVERAGE_WITHOUT_TEXT
    )
    if covered_area > min_coverage * compute_area(page.crop_box) and not _is_text_of_image(
        body, page.crop_box, is_ocr_layer
    ):
        return SCANNED_PAGE
    return OUTLINED_TEXT if _has_outlined_text(shapes, len(page.glyphs)) else None


def _is_in_margin(line: Line, page_bbox: BBox) -> bool:
    x0, y0, x1, y1 = rotate_bbox((line.x0, line.y0, line.x1, line.y1), line.rotation)
    left, bottom, right, top = page_bbox
    horizontal_margin, vertical_margin = (
        _MARGIN_RATIO * (right - left),
        _MARGIN_RATIO * (top - bottom),
    )
    if y1 - y0 > x1 - x0:  # a vertical line
        return x1 < left + horizontal_margin or x0 > right - horizontal_margin
    return y1 < bottom + vertical_margin or y0 > top - vertical_margin


def _is_text_of_image(body: list[Line], page_bbox: BBox, is_ocr_layer: bool) -> bool:
    """Return True if `body` is the image's OCR layer, or a title with the image as background."""
    if is_ocr_layer:
        return sum(len(line.words) for line in body) >= _MIN_OCR_WORDS
    min_size = _MIN_TITLE_SIZE_RATIO * max(page_bbox[2] - page_bbox[0], page_bbox[3] - page_bbox[1])
    # Watermarks are rotated.
    large_lines = (line for line in body if line.size >= min_size and not line.rotation)
    return sum(len(line.words) for line in large_lines) >= _MIN_TITLE_WORDS


def _has_outlined_text(shapes: list[GraphicsObject], glyph_count: int) -> bool:
    """Return True if `shapes` have many varied, curved, letter-sized contours on few baselines."""
    curved_contours = (
        c for s in shapes if s.kind == "fill" for c in s.subpaths if "c" in c.operators
    )
    letters = [
        c
        for c in curved_contours
        if _LETTER_HEIGHT_RANGE[0] < c.bbox[3] - c.bbox[1] < _LETTER_HEIGHT_RANGE[1]
    ]
    operator_sequences, baselines = (
        {c.operators for c in letters},
        {round(c.bbox[1]) for c in letters},
    )
    # Outlined letters that are fewer than the page's glyphs are a logo.
    is_varied = (
        len(letters) >= max(_MIN_LETTER_CONTOURS, glyph_count)
        and len(operator_sequences) >= _MIN_DISTINCT_CONTOURS
    )
    return is_varied and len(letters) >= _MIN_LETTERS_PER_BASELINE * len(baselines)
