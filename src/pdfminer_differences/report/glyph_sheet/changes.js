// The effect of the draft on the rules, including edits for glyphs that this sheet omits.

const formatRuleName = ([font, kind, key]) => `fonts.${quoteToml(font)}.${kind}.${key}`;

class Changes {
  // By glyph key: {font, code, rule}, and one of {error}, {text} and {removes}.
  byKey = new Map();
  removed = new Set(); // existing rules
  rewritten = new Map(); // existing rules and their new texts

  constructor(draft, cards, config) {
    this.existingRules = config.rules;
    for (const [key, typed] of Object.entries(draft.typed)) {
      const origin = draft.about[key];
      if (origin?.document !== config.document) continue; // another PDF, same name
      const [, code, font] = key.match(/^(\d+) (.*)$/s);
      const existingRule = config.rules[origin.rule];
      // A code page applies to a whole font, so editing one glyph never removes or changes it.
      const rule = existingRule?.[1] === "code_page" ? undefined : existingRule;
      if (typed === "" && !rule) continue;
      const change = typed === "" ? {removes: true} : parseInput(typed, config.names);
      this.byKey.set(key, {font, code: Number(code), rule, ...change});
      if (change.removes) this.removed.add(rule);
    }
    // A rule is rewritten in place, unless an unedited glyph still uses it.
    const rulesInUse = new Set(cards.filter(card => this.getText(card.key) === undefined)
      .map(card => card.rule));
    for (const {rule, text} of this.byKey.values()) {
      const canRewrite =
        !rulesInUse.has(rule) && !this.removed.has(rule) && !this.rewritten.has(rule);
      if (rule && text !== undefined && canRewrite) this.rewritten.set(rule, text);
    }
  }

  getText(key) {
    return this.byKey.get(key)?.text;
  }

  get validKeys() {
    return [...this.byKey.keys()].filter(key => !this.byKey.get(key).error);
  }

  get invalidKeys() {
    return [...this.byKey.keys()].filter(key => this.byKey.get(key).error);
  }

  get rules() {
    const kept = this.existingRules.filter(rule => !this.removed.has(rule));
    const added = [...this.byKey.values()]
      .filter(({rule, text}) => text !== undefined && text !== this.rewritten.get(rule));
    return [
      ...kept.map(rule => [...rule.slice(0, 3), this.rewritten.get(rule) ?? rule[3]]),
      ...added.map(({font, code, text}) => [font, "codes", code, text]),
    ];
  }
}
