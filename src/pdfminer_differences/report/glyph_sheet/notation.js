// Converts between an input's value, which may contain escape sequences, and the text it denotes.

const EMPTY_TEXT_ESCAPE = "\\nothing";
const ESCAPE_SEQUENCE = new RegExp([
  String.raw`[Uu]\+(?<hex1>[0-9A-Fa-f]+)(?: (?=[Uu]\+))?`,
  String.raw`\\u(?<hex2>[0-9A-Fa-f]{4})`,
  String.raw`\\U(?<hex3>[0-9A-Fa-f]{8})`,
  String.raw`\\u\{(?<hex4>[0-9A-Fa-f]+)\}`,
  String.raw`\\x(?<hex5>[0-9A-Fa-f]{2})`,
  String.raw`\\(?<name>[A-Za-z]+) ?`, // as in TeX, a space ends a name
  String.raw`\\(?<symbol>[^A-Za-z])`,
].join("|"), "g");
// TeX's control symbols. The others, such as `\,`, denote spacing or accents and are refused.
const CONTROL_SYMBOLS = new Map([...Array.from("\\{}#$%&_", sign => [sign, sign]), ["|", "‖"]]);
// The characters that are rejected when an overrides file is loaded.
const INVALID_CHARACTER = /[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]/u;
// Characters that are invisible in an input, or would start an escape sequence.
const NEEDS_ESCAPING = /(?! )[\p{C}\p{Z}]|[Uu](?=\+[0-9A-Fa-f])|\\(?=.)/gsu;

const formatHex = (character, digits = 4) =>
  character.codePointAt(0).toString(16).toUpperCase().padStart(digits, "0");
const formatCodePoints = text => [...text].map(character => "U+" + formatHex(character)).join(" ");

// Returns {text}, or {error} if an overrides file cannot contain the text.
function parseInput(typed, names) {
  let error;
  const text = typed.replace(ESCAPE_SEQUENCE, (match, ...rest) => {
    const {name, symbol, ...numbers} = rest.at(-1);
    const digits = Object.values(numbers).find(Boolean);
    if (digits) {
      if (parseInt(digits, 16) <= 0x10ffff) return String.fromCodePoint(parseInt(digits, 16));
      error = `${match} is beyond Unicode`;
    } else if (CONTROL_SYMBOLS.has(symbol)) return CONTROL_SYMBOLS.get(symbol);
    else if (name && Object.hasOwn(names, name)) return names[name];
    else if ("\\" + name !== EMPTY_TEXT_ESCAPE) {
      error = `\\${name ?? symbol} is unknown; a backslash is typed \\\\`;
    }
    return "";
  });
  const [invalidCharacter] = text.match(INVALID_CHARACTER) ?? [];
  if (invalidCharacter) {
    error ??= `${formatCodePoints(invalidCharacter)} is a control code or no character`;
  }
  return error ? {error} : {text};
}

// Returns the input value that `parseInput` converts to `text`.
function escapeText(text) {
  if (text === "") return EMPTY_TEXT_ESCAPE;
  return text.replace(NEEDS_ESCAPING, character => {
    if (character === "\\") return "\\\\";
    return character.length > 1 ? "\\U" + formatHex(character, 8) : "\\u" + formatHex(character);
  });
}
