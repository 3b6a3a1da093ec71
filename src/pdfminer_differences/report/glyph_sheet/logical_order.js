// Reorders the segments of a sample word from visual to logical order.
// It applies the extractor's syllable and bidi rules to one word, without glyph positions.

const RIGHT_TO_LEFT =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const PRE_BASE_CONSONANTS = ["\u17d2\u179a", "\u0d4d\u0d30", "\u103c"];
const REPH = /र्|[রৰ]্|ર્|ର୍|ರ್|ර්\u200d|င်္|ൎ/;
const SPACING_REPHS = ["ರ್", "င်္"];
const Role = {REPH: 0, BASE: 1, JOINER: 2, MEDIAL: 3, VOWEL: 4, SIGN: 5};

// Reverses the segments, except within numbers and left-to-right words.
function reorderRightToLeft(segments) {
  const isLeftToRight = ({text}) =>
    /\p{N}/u.test(text) || (/\p{L}/u.test(text) && !RIGHT_TO_LEFT.test(text));
  const runs = [];
  segments.forEach((segment, index) => {
    const next = segments[index + 1];
    const isSeparator = /^[ .,:/-]$/.test(segment.text) && next && isLeftToRight(next);
    const continues = runs.at(-1)?.some(isLeftToRight);
    if (continues && (isLeftToRight(segment) || isSeparator)) runs.at(-1).push(segment);
    else runs.push([segment]);
  });
  return runs.reverse().flat();
}

class SyllableReorderer {
  // `roles` holds the characters of each role.
  constructor({roles, left, viramas}) {
    this.roles = new Map(roles.flatMap((all, role) => [...all].map(each => [each, role])));
    [this.left, this.viramas] = [new Set(left), new Set(viramas)];
  }

  hasIndicText(segments) {
    return segments.some(({text}) => this.roles.has(text[0]));
  }

  // Positive if pre-base vowels precede their consonants (visual order), negative if they follow.
  scoreVisualOrder(segments) {
    const isBase = segment => Boolean(segment) && this.#isBase(segment);
    return segments.reduce((sum, segment, index) =>
      sum + (this.#isPreBase(segment)
        ? isBase(segments[index + 1]) - isBase(segments[index - 1]) : 0), 0);
  }

  // Returns one segment for each syllable, in logical order.
  reorder(segments) {
    const syllables = [];
    let expectsBase = false;
    for (const segment of segments) {
      const last = syllables.at(-1), isPreBase = this.#isPreBase(segment);
      let continues = this.roles.has(segment.text[0]);
      if (isPreBase) continues = last?.every(each => this.#isPreBase(each));
      else if (this.#isBase(segment)) continues = expectsBase;
      if (last && continues && last[0].text !== " " && !last[0].isActualText) last.push(segment);
      else syllables.push([segment]);
      expectsBase = isPreBase || this.#endsInHalfForm(syllables.at(-1));
    }
    return syllables.map(syllable => ({
      text: syllable.length > 1 ? this.#sortSyllable(syllable) : syllable[0].text,
      isTarget: syllable.some(segment => segment.isTarget),
    }));
  }

  #sortSyllable(syllable) {
    const parts = syllable.flatMap(segment => {
      const reph = this.#findReph(segment), rest = segment.text.replace(reph, "");
      const getRole = each => this.roles.get(each) ?? (each === UNMAPPED ? Role.BASE : Role.SIGN);
      const characterRoles = PRE_BASE_CONSONANTS.includes(rest)
        ? [[Role.MEDIAL, rest]] : [...rest].map(each => [getRole(each), each]);
      return [[Role.REPH, reph], ...characterRoles];
    });
    const lastBase = parts.findLastIndex(([role]) => role === Role.BASE);
    const resolvedParts = parts.map(([role, text], index) => {
      if (role !== Role.JOINER) return [role, text];
      // A virama that no consonant follows closes the syllable.
      return [this.viramas.has(text) && index > lastBase ? Role.SIGN : Role.BASE, text];
    });
    return resolvedParts.sort(([a], [b]) => a - b).map(([, text]) => text).join("").normalize();
  }

  // Sinhala's virama may instead be the second part of a vowel.
  #endsInHalfForm(syllable) {
    const last = syllable.at(-1), end = last.text.replace(/\u200d$/, "").at(-1);
    const isVowel = (syllable[0].text + end).normalize().length === 1;
    return this.viramas.has(end) && !this.#findReph(last) && !isVowel;
  }

  #isPreBase(segment) {
    const rest = segment.text.replace(this.#findReph(segment), "");
    return !segment.isActualText && (this.left.has(rest[0]) || PRE_BASE_CONSONANTS.includes(rest));
  }

  #isBase(segment) {
    if (segment.text === UNMAPPED) return !segment.isZeroWidth;
    return this.roles.get(segment.text[0]) === Role.BASE && !this.#findReph(segment);
  }

  // Returns the reph (a ra drawn after its base) or "". It may share a glyph with vowel signs.
  #findReph({text, isZeroWidth, isActualText}) {
    const [match] = (!isActualText && text.match(REPH)) || [""], rest = text.replace(match, "");
    if (!rest) return isZeroWidth || SPACING_REPHS.includes(match) ? match : "";
    return [...rest].every(each => this.roles.get(each) >= Role.VOWEL) ? match : "";
  }
}
