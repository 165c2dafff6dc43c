import type { History } from "../../archive/history.ts";
import { sentIn } from "../../archive/statement.ts";
import { SKILL_PREFIX } from "../../policy/skills.ts";

/** What a project's recent sessions say about its tools and skills. */
export interface Usage {
  /** Sound sessions in which the model was asked something. */
  readonly sessions: number;
  /** Files that were left unread because there are enough newer ones. */
  readonly older: number;
  readonly damaged: readonly { readonly path: string; readonly cause: string }[];
  /** By a tool's name, or by `skill:<name>`: in how many sessions it was sent, and how often it was called. */
  readonly sent: ReadonlyMap<string, number>;
  readonly calls: ReadonlyMap<string, number>;
}

export function usageIn({ statements, older }: History): Usage {
  const sent = new Map<string, number>();
  const calls = new Map<string, number>();
  const damaged = statements.flatMap(({ path, damage }) => (damage ? { path, cause: damage } : []));
  const sound = statements.filter(({ damage, pages }) => !damage && pages.some(({ requests }) => requests > 0));
  // A damaged file cannot show that a tool went unused, but a call in it still shows that one was used.
  for (const page of statements.flatMap(({ pages }) => pages)) {
    for (const [name, count] of Object.entries(page.calls)) addTo(calls, name, count);
    for (const [name, count] of Object.entries(page.skillUses)) addTo(calls, SKILL_PREFIX + name, count);
  }
  for (const { heads } of sound) for (const name of new Set(heads.flatMap(sentIn))) addTo(sent, name, 1);
  return { sessions: sound.length, older, damaged, sent, calls };
}

function addTo(counts: Map<string, number>, name: string, count: number): void {
  counts.set(name, (counts.get(name) ?? 0) + count);
}
