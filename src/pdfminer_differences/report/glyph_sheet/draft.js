// Unsaved edits and the name of the last download, persisted in localStorage.

// Fonts with the same fingerprint share glyph keys, because they share rules.
const buildGlyphKey = (font, code) => `${code} ${font}`;

class Draft {
  typed = {}; // input values by glyph key
  about = {}; // by glyph key: {document, rule}, where `rule` indexes the existing rules
  savedAs = null;
  isStored = true;

  constructor(name) {
    this.name = "pdfminer-differences " + name;
    this.load();
  }

  // If the browser denies storage, only the beforeunload prompt protects the edits.
  load() {
    try {
      Object.assign(this, JSON.parse(localStorage.getItem(this.name)));
    } catch {}
  }

  store() {
    const {typed, about, savedAs} = this;
    try {
      localStorage.setItem(this.name, JSON.stringify({typed, about, savedAs}));
      this.isStored = true;
    } catch {
      this.isStored = false;
    }
  }
}
