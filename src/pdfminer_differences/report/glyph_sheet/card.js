// The editor of one glyph.

const INVISIBLE_TEXT_LABELS = new Map([["", "Prints nothing"], [" ", "Prints a space"]]);

class Card {
  change = {}; // empty, or one of {error}, {text} and {removes}

  constructor(element, config) {
    const {font, code, text, rule, canConfirm} = JSON.parse(element.dataset.glyph);
    Object.assign(this, {element, font, code, text, canConfirm, ruleIndex: rule});
    this.key = buildGlyphKey(font, code);
    this.rule = config.rules[rule]; // the existing rule that maps this glyph, if any
    this.initialValue = text === null ? "" : escapeText(text);
    this.input = element.querySelector("input");
    this.note = element.querySelector("output");
    element.append(document.getElementById("actions").content.cloneNode(true));
  }

  get isVisible() {
    return !this.element.closest("[hidden], details:not([open])");
  }

  get isInputInView() {
    const input = this.input.getBoundingClientRect();
    const view = this.element.closest("main").getBoundingClientRect();
    return this.isVisible && input.bottom > view.top && input.top < view.bottom;
  }

  // `typed` is undefined if the user has not edited this glyph.
  render(typed, changes) {
    this.change = changes.byKey.get(this.key) ?? {removes: changes.removed.has(this.rule)};
    const {error, text, removes} = this.change;
    const value = typed ?? (removes ? "" : this.initialValue);
    const note = this.#describe(typed, changes);
    // Each keystroke renders all cards, possibly thousands, so unchanged ones are skipped.
    const state = JSON.stringify([typed, value, note]);
    if (state === this.state && this.input.value === value) return;
    this.state = state;
    if (this.input.value !== value) this.input.value = value;
    this.input.classList.toggle("long", value.length > 4);
    this.element.classList.toggle("changed", text !== undefined || Boolean(removes));
    this.element.classList.toggle("invalid", Boolean(error));
    this.input.ariaInvalid = Boolean(error);
    this.note.textContent = note;
    const isOffered = {
      confirm: this.canConfirm && typed === undefined,
      nothing: typed === undefined && this.text !== "",
      undo: typed !== undefined || removes,
    };
    for (const button of this.element.querySelectorAll("button")) {
      button.hidden = !isOffered[button.name];
    }
  }

  matches(query) {
    const description = [...this.element.querySelectorAll(":scope > small")]
      .map(part => part.textContent).join(" ");
    // A one-character query matches only the text, since most names contain an "e".
    return (this.change.text ?? this.text) === query ||
      ([...query].length > 1 && description.toLowerCase().includes(query.toLowerCase()));
  }

  #describe(typed, changes) {
    const {error, text, removes, rule} = this.change;
    const isOwnRule = this.rule?.[0] === this.font && this.rule[1] === "codes";
    if (error) return `Refused: ${error}`;
    if (removes) return isOwnRule ? "Its rule is removed" : `Removes ${formatRuleName(this.rule)}`;
    if (text === undefined) return typed === "" ? "Empty, so left as it was" : "";
    const summary = INVISIBLE_TEXT_LABELS.get(text) ??
      `${text === this.text ? "Confirmed" : "Prints"} ${text} (${formatCodePoints(text)})`;
    if (!rule || isOwnRule || changes.removed.has(rule)) return summary;
    return changes.rewritten.get(rule) === text
      ? `${summary}. Changes ${formatRuleName(rule)}`
      : `${summary}. Other glyphs keep ${formatRuleName(rule)}`;
  }
}
