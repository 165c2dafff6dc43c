// What the money went on, as a tree with a name for each place in it.
import { type Amount, nameIn, splitKey } from "../../archive/statement.ts";
import { LOSS_CAUSES } from "../../cost/cache-losses.ts";
import { capitalised } from "../../util/text.ts";
import { dearestFirst, type Tally } from "./tally.ts";

/** Such as `skills`, `skill:pdf`, `listing`. */
export type PartPath = readonly string[];

export interface Part extends Amount {
  readonly path: PartPath;
}

const GROUPS: Readonly<Record<string, string>> = { skill: "skills", file: "files" };

const NAMES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    skills: "Skills",
    files: "Context files",
    prompt: "The rest of the prompt",
    messages: "Messages",
    thinking: "Thinking",
    output: "Output",
    summaries: "Summaries",
    warming: "Cache warming",
    extensions: "Extensions' own requests",
    lost: "Lost caches",
    unrecorded: "Prompt and tools, not recorded",
    other: "Other",
    "tool declaration": "Its declaration",
    "tool calls": "Its calls, written and sent again",
    "tool results": "Its results, with every re-send",
    "tool model": "Its own use of a model",
    "skill listing": "Its entry in the prompt",
    "skill invoked": "Its text, after /skill",
    "messages user": "Yours",
    "messages assistant": "The model's, sent again",
    "messages extension": "Those of extensions",
    "summaries written": "Writing them",
    "summaries carried": "Sending them",
    ...Object.fromEntries(Object.entries(LOSS_CAUSES).map(([cause, text]) => [`lost ${cause}`, capitalised(text)])),
  }),
);

/** `tool`, of `tool:read`. */
export function kindOf(part: string): string {
  return part.split(":", 1)[0] ?? part;
}

export function pathOf(key: string): PartPath {
  const [part, detail] = splitKey(key);
  return [GROUPS[kindOf(part)] ?? "", part, detail].filter(Boolean);
}

export function isUnder(path: PartPath, above: PartPath): boolean {
  return above.every((step, at) => path[at] === step);
}

export function nameOf(path: PartPath): string {
  const last = path.at(-1) ?? "";
  const parent = path.at(-2);
  const isDetail = parent !== undefined && !Object.values(GROUPS).includes(parent);
  return isDetail ? (NAMES.get(`${kindOf(parent)} ${last}`) ?? last) : (NAMES.get(last) ?? nameIn(last));
}

/** Those one step below `above`, the dearest first. */
export function partsUnder({ parts }: Pick<Tally, "parts">, above: PartPath): Part[] {
  const found = new Map<string, Part>();
  for (const [key, { cost, tokens }] of Object.entries(parts)) {
    const path = pathOf(key);
    const step = path[above.length];
    if (step === undefined || !isUnder(path, above) || (cost === 0 && tokens === 0)) continue;
    const part = found.get(step) ?? { path: [...above, step], cost: 0, tokens: 0 };
    part.cost += cost;
    part.tokens += tokens;
    found.set(step, part);
  }
  return [...found.values()].sort(dearestFirst);
}
