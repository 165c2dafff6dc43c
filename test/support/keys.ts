const PLAIN: Record<string, string> = { enter: "\r", tab: "\t", space: " ", backspace: "\x7f", "shift+tab": "\x1b[Z" };
const LETTER_CODES: Record<string, string> = { up: "A", down: "B", right: "C", left: "D", home: "H", end: "F" };
const TILDE_CODES: Record<string, number> = { insert: 2, delete: 3, pageup: 5, pagedown: 6 };
const MODIFIER_BITS: Record<string, number> = { shift: 1, alt: 2, ctrl: 4 };

/** The bytes that a terminal sends for a key such as `x`, `enter`, `pageDown`, `ctrl+s` or `ctrl+home`. */
export function encodeKey(key: string): string {
  if ([...key].length === 1) return key;
  const lower = key.toLowerCase();
  if (PLAIN[lower]) return PLAIN[lower];
  if (/^ctrl\+[a-z]$/.test(lower)) return String.fromCharCode(lower.charCodeAt(5) - 96);
  if (/^alt\+.$/.test(lower)) return `\x1b${key.at(-1)}`;
  const modifiers = lower.split("+");
  const name = modifiers.pop() ?? "";
  const mask = modifiers.reduce((sum, modifier) => sum + (MODIFIER_BITS[modifier] ?? Number.NaN), 1);
  const suffix = mask > 1 ? `;${mask}` : "";
  if (Number.isNaN(mask)) throw new Error(`Unknown modifier in the key ${key}`);
  if (LETTER_CODES[name]) return `\x1b[${suffix && `1${suffix}`}${LETTER_CODES[name]}`;
  if (TILDE_CODES[name]) return `\x1b[${TILDE_CODES[name]}${suffix}~`;
  // Escape too goes in the Kitty form: a bare ESC would merge with the next key if Pi read both at once.
  const character = name === "escape" || name === "esc" ? "\x1b" : (PLAIN[name] ?? name);
  if (character.length !== 1) throw new Error(`Unknown key ${key}`);
  return `\x1b[${character.charCodeAt(0)}${suffix}u`;
}
