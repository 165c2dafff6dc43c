// What each family of models does, by its provider's documents. `tariff.ts` corrects this by a session's answers.
import { objectIn } from "../util/json.ts";
import type { Model } from "./wire.ts";

/**
 * Where a request can hit the cache once something in its middle has changed. `markers`: at the end of the prompt, or
 * of a request of the last 20 blocks. `endings`: at the end of a request among its last 20 user messages and results.
 * `prefix`: right up to the change.
 */
export type HitRule = "markers" | "endings" | "prefix";

export interface Family {
  readonly hits: HitRule;
  readonly lifeSeconds: number;
  /** Multiples of the input price, for a model whose entry gives none. */
  readonly write: number;
  readonly read: number;
  /** Of what tools print, and of the prompt with its declarations. */
  readonly charsPerToken: number;
  readonly headCharsPerToken: number;
}

const MINUTE = 60;
const USUAL: Family = {
  hits: "prefix",
  lifeSeconds: 10 * MINUTE,
  write: 1,
  read: 0.1,
  charsPerToken: 3.9,
  headCharsPerToken: 4,
};
const GPT: Family = { ...USUAL, headCharsPerToken: 4.5 };
const MARKED: Family = { ...USUAL, hits: "markers", lifeSeconds: 5 * MINUTE, write: 1.25 };

/** The first row that fits a model is its family. */
const FAMILIES: readonly (readonly [fits: (model: Model) => boolean, Family])[] = [
  [(model) => isOfLine(model, CLAUDE_LINES), { ...MARKED, charsPerToken: 2.6, headCharsPerToken: 2.7 }],
  [(model) => versionOf(model, "gpt") >= 5.6, { ...GPT, hits: "endings", lifeSeconds: 30 * MINUTE, write: 1.25 }],
  [(model) => isOfLine(model, "gpt"), GPT],
  // A server of the user's own keeps a prefix until it needs the room.
  [({ provider = "" }) => /llama|lmstudio|vllm/i.test(provider), { ...USUAL, lifeSeconds: Infinity }],
  [(model) => isOfLine(model, "deepseek"), { ...USUAL, lifeSeconds: 60 * MINUTE, read: 0.03 }],
  [({ api }) => api === "anthropic-messages", MARKED],
];
const CLAUDE_LINES = "claude|opus|sonnet|haiku|fable|mythos";

/** By lines of models, the first version that binds its reasoning to what came before. */
const FIRST_BOUND = { "fable|mythos": 5.1, "opus|sonnet|haiku": 5.5, gpt: 6.2 };
/** An alias of a line's newest model. */
const NEWEST = /\b(claude-[a-z]+|gpt-(astra|sol|terra|luna))-latest\b/;

export function familyOf(model: Model | undefined): Family {
  return (model && FAMILIES.find(([fits]) => fits(model))?.[1]) ?? USUAL;
}

/** Whether a model's family, or Pi's flag, says that it binds its reasoning. An answer can show that of any other. */
export function isKnownToBind(model: Model): boolean {
  if (model.api === "anthropic-messages" && objectIn(model.compat).supportsMidConvoEffort === true) return true;
  return Object.entries(FIRST_BOUND).some(([lines, first]) => versionOf(model, lines) >= first);
}

/** A gateway or a cloud may give a model any id, and then only its name tells. */
function labelOf({ id, name = "" }: Model): string {
  return `${id} | ${name}`.toLowerCase();
}

function isOfLine(model: Model, lines: string): boolean {
  const label = labelOf(model);
  return lines.split("|").some((line) => label.includes(line));
}

/** 5.5 for `claude-opus-5-5` and `Opus 5.5`. 0 for a model of another line. */
function versionOf(model: Model, lines: string): number {
  if (NEWEST.test(model.id)) return isOfLine(model, lines) ? Infinity : 0;
  const [, major = 0, minor = 0] =
    new RegExp(`\\b(?:${lines})[-_ ]?(\\d)(?:[-_.](\\d))?(?!\\d)`).exec(labelOf(model)) ?? [];
  return Number(`${major}.${minor}`);
}
