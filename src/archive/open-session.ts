// The session that is open, which may have no file, or one that Pi has not written yet.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { StoredSession } from "../history/stored-session.ts";
import { objectIn } from "../util/json.ts";
import { eachInTurn } from "../util/pace.ts";
import { type AuditOptions, audit } from "./audit.ts";
import type { Statement } from "./statement.ts";

type Manager = ExtensionContext["sessionManager"];

export async function storeOpen(manager: Manager, signal?: AbortSignal): Promise<StoredSession> {
  const session = new StoredSession();
  session.add(objectIn(manager.getHeader()));
  await eachInTurn(manager.getEntries(), (entry) => session.add(objectIn(entry)), signal);
  return session;
}

/** It counts all that the session holds, as Pi's footer does, so also what it copied when it was forked. */
export async function auditOpen(manager: Manager, options: AuditOptions): Promise<Statement> {
  const session = await storeOpen(manager, options.signal);
  const { id = "", project = manager.getCwd(), startedAt = 0, parent } = session.header ?? {};
  return { path: manager.getSessionFile() ?? "", id, project, startedAt, parent, ...(await audit(session, options)) };
}
