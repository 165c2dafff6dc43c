// How the user came to this branch, and which profile they were in until then.

import type { ExtensionContext, SessionStartEvent } from "@earendil-works/pi-coding-agent";
import { processMemory } from "../../config/process-memory.ts";
import { isStandIn } from "../../config/starting-profile.ts";
import type { Ledger } from "../../policy/ledger.ts";
import { emptyLedger, extendLedger } from "../../policy/ledger.ts";
import { loosens } from "../../policy/read-only.ts";
import { objectIn } from "../../util/json.ts";

export interface Arrival {
  readonly reason: SessionStartEvent["reason"] | "tree";
  readonly left: Ledger["profile"];
}

const departures = (): Map<string, Ledger["profile"]> => processMemory("departures");

export function noteDeparture({ profile }: Ledger): void {
  departures().set("last", profile);
}

export function arrivalByStart(reason: SessionStartEvent["reason"]): Arrival {
  const isMove = reason !== "startup" && reason !== "reload";
  return { reason, left: isMove ? departures().get("last") : undefined };
}

/** Undefined for any other event than `session_tree`. */
export function arrivalByTree(event: unknown, { sessionManager }: ExtensionContext): Arrival | undefined {
  const { type, oldLeafId } = objectIn(event);
  if (type !== "session_tree") return undefined;
  const branch = typeof oldLeafId === "string" ? sessionManager.getBranch(oldLeafId) : [];
  return { reason: "tree", left: extendLedger(emptyLedger(), branch).profile };
}

/** Each branch has its own profile, but the user may believe that they are still read-only. */
export function describeLeftBehind({ left }: Arrival, { profile }: Ledger): string[] {
  if (!left || left.name === profile?.name || !loosens(left.definition, profile?.definition)) return [];
  if (isStandIn(left)) return ["The read-only stand-in is not on here, so tools that it kept off are back."];
  return [
    `The read-only profile ${left.name} is not on here, so tools that it kept off are back. ` +
      `/tbox profile ${left.name} switches to it.`,
  ];
}
