// The answer of bare `/tbox cap`.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { auditOpen } from "../../archive/open-session.ts";
import { addGain, type Gain, noGain } from "../../archive/statement.ts";
import { modelKey, OFFERED_CAP } from "../../config/caps.ts";
import { describeTotal, dollars } from "../../cost/estimate.ts";
import { basisFor } from "../../pi/archive-reading.ts";
import type { Saving } from "../../store/snapshot.ts";
import { grouped, plural } from "../../util/text.ts";
import type { Needs } from "../feature.ts";
import { shortSize } from "./size.ts";

/** `standing` is undefined where no cap is set, and `obstacle` says why the usual one cannot be. */
export async function reportCap(
  session: Needs<"store" | "books">,
  ctx: ExtensionContext,
  standing: Saving | undefined,
  obstacle: string | undefined,
): Promise<string> {
  if (!ctx.model) return `The cap is off. ${obstacle}`;
  const subject = `The cap of ${modelKey(ctx.model)} is`;
  if (standing && !standing.amount.enabled) return `${subject} ${standing.text}`;
  if (!standing && obstacle) return `${subject} off.\n${obstacle}`;

  const { pages } = await auditOpen(ctx.sessionManager, { basis: basisFor(session, ctx) });
  const gain = noGain();
  for (const { cap } of pages) addGain(gain, standing ? cap.has : cap.would);
  if (standing) {
    // A statement takes the cap away only from a session that went under it all along.
    const nothing = pages.some(({ events }) => events.compactions > 0)
      ? "What it has saved is not known, as this session had grown past it before it was set."
      : "It has saved nothing in this session yet.";
    const state = standing.text.replace(/\.?$/, ".");
    return `${subject} ${state}\n${gain.tokens === 0 ? nothing : `So far it has ${describeGain(gain)}.`}`;
  }
  const lines = [
    `${subject} off.`,
    `/tbox cap ${shortSize(OFFERED_CAP)} has Pi summarise older work once a conversation is past ${grouped(OFFERED_CAP)} tokens.`,
    gain.tokens === 0
      ? "It would have saved nothing in this session yet."
      : `So far it would have ${describeGain(gain)}.`,
  ];
  return lines.join("\n");
}

/** A summary is paid for at once, and repays that over the requests that follow. */
function describeGain({ cost, tokens, compactions }: Gain): string {
  const loss = cost < 0 ? dollars(-cost) : plural(Math.round(-tokens), "token");
  const outcome = (cost || tokens) < 0 ? `cost ${loss} more than it saved` : `saved ${describeTotal(tokens, cost)}`;
  return `${outcome} in this session${compactions > 0 ? `, with ${plural(compactions, "more compaction")}` : ""}`;
}
