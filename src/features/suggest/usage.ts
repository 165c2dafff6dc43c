import type { History } from "../../archive/history.ts";
import { sentIn } from "../../archive/statement.ts";

/** What a project's recent sessions say about its tools. */
export interface Usage {
  /** Sound sessions in which the model was asked something. */
  readonly sessions: number;
  /** Files that were left unread because there are enough newer ones. */
  readonly older: number;
  readonly damaged: readonly { readonly path: string; readonly cause: string }[];
  /** By tool name: in how many sessions it was sent, and how often it was called. */
  readonly sent: ReadonlyMap<string, number>;
  readonly calls: ReadonlyMap<string, number>;
}

export function usageIn({ statements, older }: History): Usage {
  const sent = new Map<string, number>();
  const calls = new Map<string, number>();
  const damaged = statements.flatMap(({ path, damage }) => (damage ? { path, cause: damage } : []));
  const sound = statements.filter(({ damage, pages }) => !damage && pages.some(({ requests }) => requests > 0));
  // A damaged file cannot show that a tool went unused, but a call in it still shows that one was used.
  for (const page of statements.flatMap(({ pages }) => pages))
    for (const [name, count] of Object.entries(page.calls)) calls.set(name, (calls.get(name) ?? 0) + count);
  for (const { heads } of sound)
    for (const name of new Set(heads.flatMap(sentIn))) sent.set(name, (sent.get(name) ?? 0) + 1);
  return { sessions: sound.length, older, damaged, sent, calls };
}
