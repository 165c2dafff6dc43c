// What carrying less in the prompt and the tools would have saved, or has: characters at what each request paid for one.
import { type Amount, declarationKey, type Head, nameIn, partKey, splitKey } from "../../archive/statement.ts";
import { onDemandSkillChars } from "../../cost/skills.ts";
import { TOOLBOX_TOOL } from "../../policy/tool.ts";
import { sum } from "../../util/lists.ts";
import type { Tally } from "./tally.ts";

/** With the tools or skills that it concerns. */
export interface Cut extends Amount {
  readonly names: readonly string[];
}

type Test = (name: string) => boolean;
type Chars = readonly [name: string, chars: number];

const TOOLBOX = declarationKey(TOOLBOX_TOOL);

export function toolsOff(tally: Tally, isCut: Test): Cut {
  return cutOf(tally, "tool:", "declaration", isCut, () => 0);
}

/** Their names and `toolbox` take their place, and the model looks each up before it first calls it. */
export function toolsOnDemand(tally: Tally, isCut: Test, toolboxChars: number): Cut {
  const inTheirPlace = (head: Head, names: readonly string[]): number =>
    names.join(" ").length + (head.parts[TOOLBOX] ? 0 : toolboxChars);
  const cut = cutOf(tally, "tool:", "declaration", isCut, inTheirPlace);
  const lookups = cut.names.map((name) => tally.lookups[name]);
  return { ...cut, ...less(cut, lookups) };
}

export function skillsOnDemand(tally: Tally, isCut: Test, toolboxChars: number): Cut {
  const inTheirPlace = (head: Head, names: readonly string[]): number =>
    onDemandSkillChars(names) + (head.parts[TOOLBOX] ? 0 : toolboxChars);
  return cutOf(tally, "skill:", "listing", isCut, inTheirPlace);
}

/** Less all that `toolbox` has cost, and the requests that only asked it something. */
export function savedOnDemand(tally: Tally): Amount | undefined {
  if (!tally.heads.some(([head]) => head.onDemandChars > 0)) return undefined;
  const saved = priced(tally, (head) => (head.onDemandChars > 0 ? head.onDemandChars - (head.parts[TOOLBOX] ?? 0) : 0));
  const own = ["calls", "results"].map((detail) => tally.parts[partKey(`tool:${TOOLBOX_TOOL}`, detail)]);
  return less(saved, [...own, tally.lookups[TOOLBOX_TOOL]]);
}

/** A session does not hold the declaration of a tool that was off, so it goes by today's. */
export function savedOff(tally: Tally, charsOf: (tool: string) => number): Amount | undefined {
  const saved = priced(tally, ({ off }) => sum(off.map(charsOf)));
  return saved.tokens > 0 ? saved : undefined;
}

function cutOf(
  tally: Tally,
  prefix: string,
  detail: string,
  isCut: Test,
  inTheirPlace: (head: Head, names: readonly string[]) => number,
): Cut {
  const isCutKey = (key: string): boolean => {
    const [part, its] = splitKey(key);
    return part.startsWith(prefix) && its === detail && isCut(nameIn(part));
  };
  const names = new Map(
    Object.keys(tally.parts).flatMap((key) => (isCutKey(key) ? [[key, nameIn(splitKey(key)[0])]] : [])),
  );
  const saved = priced(tally, (head) => {
    const gone = Object.entries(head.parts).flatMap(([key, chars]): Chars[] => {
      const name = names.get(key);
      return name === undefined ? [] : [[name, chars]];
    });
    const goneNames = gone.map(([name]) => name);
    return gone.length === 0 ? 0 : sum(gone.map(([, chars]) => chars)) - inTheirPlace(head, goneNames);
  });
  return { ...saved, names: [...names.values()].sort() };
}

function priced({ heads }: Tally, charsIn: (head: Head) => number): Amount {
  const total = { cost: 0, tokens: 0 };
  for (const [head, { cost, tokens }] of heads) {
    const chars = charsIn(head);
    total.cost += cost * chars;
    total.tokens += tokens * chars;
  }
  return total;
}

function less({ cost, tokens }: Amount, amounts: readonly (Amount | undefined)[]): Amount {
  return {
    cost: cost - sum(amounts.map((amount) => amount?.cost ?? 0)),
    tokens: tokens - sum(amounts.map((amount) => amount?.tokens ?? 0)),
  };
}
