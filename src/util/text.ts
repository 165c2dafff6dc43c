import { closest } from "fastest-levenshtein";

const ESC = String.raw`\x1b`;
// Every branch stops at the next escape or line, so a hostile text costs linear time.
const ESCAPE_SEQUENCES = new RegExp(
  [
    String.raw`(?:${ESC}\[|\x9b)[0-?]*[ -/]*[@-~]`,
    String.raw`${ESC}[\]PX^_][^\x07${ESC}\n]*(?:\x07|${ESC}\\)`,
    `${ESC}[ -/]*[0-~]`,
  ].join("|"),
  "g",
);
const CONTROLS = /[^\P{Cc}\n\t]|\p{Bidi_Control}|[\u2028\u2029]/gu;
/** Rules out both of the above at a fraction of their cost. Every escape sequence starts with a control. */
const MAYBE_UNSAFE = /[^\t\n -~\u00a0-\u061b\u061d-\u200d\u2010-\u2027\u202f-\u2065\u206a-\uffff]/;

/** Text that cannot act on a terminal: no escapes, controls or bidi overrides. Keeps newlines and tabs. */
export function safeText(text: string): string {
  return MAYBE_UNSAFE.test(text) ? text.replace(ESCAPE_SEQUENCES, "").replace(CONTROLS, "") : text;
}

export function oneLine(text: string): string {
  return safeText(text)
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim();
}

/** JSON whose strings are whole, yet harmless on a terminal. */
export function safeJson(data: unknown): string {
  return JSON.stringify(data, null, 2).replace(
    CONTROLS,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** `125,000`. Not `toLocaleString`, whose first call loads ICU data and costs tens of milliseconds. */
export function grouped(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function plural(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** `a, b, c and 12 more`: a reply stays short however much moved. */
export function listed(names: readonly string[], most = 8): string {
  const shown = names.slice(0, most).join(", ").replaceAll("\n", " ");
  return names.length > most ? `${shown} and ${grouped(names.length - most)} more` : shown;
}

/** Names as the words of a command, where one with a space needs quotes. */
export function asArguments(names: readonly string[]): string {
  return names.map((name) => (/\s/.test(name) ? `"${name}"` : name)).join(" ");
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** What the user typed, quoted for a message and cut to a readable length. */
export function quoted(text: string): string {
  const start = [...text.slice(0, 240)].slice(0, 120).join("");
  return `"${start.replaceAll("\n", " ")}${start === text ? "" : "…"}"`;
}

/** Counts characters, where `length` counts an emoji or a rare CJK letter twice. */
export function isLongerThan(text: string, most: number): boolean {
  return text.length > most && (text.length > 2 * most || [...text].length > most);
}

/** A place in a JSON file: `a.b[0]["c d"]`. */
export function keyPath(keys: readonly string[]): string {
  const step = (key: string): string =>
    /^\d+$/.test(key) ? `[${key}]` : /^\w{1,120}$/.test(key) ? `.${key}` : `[${quoted(oneLine(key))}]`;
  return keys.map(step).join("").replace(/^\./, "");
}

export function nearest(word: string, candidates: readonly string[]): string | undefined {
  return candidates.length === 0 ? undefined : closest(word.slice(0, 200), candidates);
}

/** `Lead: a, b`, or nothing when there is nothing to name. */
export function labelled(lead: string, names: readonly string[] = [], most?: number): string {
  return names.length > 0 ? `${lead}: ${listed(names, most)}` : "";
}

/** `2026-03-02 14:05:09` in the user's zone. */
export function localTime(time: number | undefined): string {
  if (time === undefined) return "";
  const shifted = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 19).replace("T", " ");
}

/** `2026-03-02` in the user's zone. */
export function localDay(time: number): string {
  const date = new Date(time);
  const padded = (part: number, digits = 2): string => String(part).padStart(digits, "0");
  return `${padded(date.getFullYear(), 4)}-${padded(date.getMonth() + 1)}-${padded(date.getDate())}`;
}

/** The start of the local day that is so many days from that of `time`. A day need not have 24 hours. */
export function midnight(time: number, days: number): number {
  const date = new Date(time);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days).getTime();
}

/** The start of a text, on one line. */
export function excerpt(text: string, most: number): string {
  const line = oneLine(text.slice(0, most * 8));
  return line.length > most ? `${line.slice(0, most - 1).trimEnd()}…`.toWellFormed() : line;
}

/** A file's name with that of its folder, which tell more than the start of its path. */
export function shortPath(path: string): string {
  return path.split(/[\\/]/).slice(-2).join("/");
}
