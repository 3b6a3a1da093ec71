// Serializes the overrides file. A rule is [font, kind, key, text], as in Python.

// A JSON string is a TOML string too, once DEL is escaped.
const quoteToml = text => JSON.stringify(text).replaceAll("\x7f", "\\u007f");

// A later rule for the same glyph replaces an earlier one.
function serializeOverrides(rules, comments) {
  const tables = new Map();
  const addEntry = (table, key, text) => {
    if (!tables.has(table)) tables.set(table, new Map());
    tables.get(table).set(key, text);
  };
  for (const [font, kind, key, text] of rules) {
    const fontTable = `fonts.${quoteToml(font)}`;
    if (kind === "code_page") addEntry(fontTable, kind, key);
    else addEntry(`${fontTable}.${kind}`, kind === "codes" ? String(key) : quoteToml(key), text);
  }
  let file = [...comments, "version = 1\n"].join("\n");
  for (const [table, entries] of tables) {
    file += `\n[${table}]\n`;
    for (const [key, text] of entries) file += `${key} = ${quoteToml(text)}\n`;
  }
  return file;
}

// 32-bit FNV-1a.
function computeChecksum(text) {
  let sum = 0x811c9dc5;
  for (const byte of new TextEncoder().encode(text)) sum = Math.imul(sum ^ byte, 0x01000193);
  return (sum >>> 0).toString(16).padStart(8, "0");
}

// A browser silently renames a download whose name exists. The name is therefore derived from
// the content: an existing file with that name has the same rules.
const buildFileName = file => `overrides-${computeChecksum(file)}.toml`;

function downloadFile(file) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([file], {type: "application/toml"}));
  link.download = buildFileName(file);
  link.click();
}
