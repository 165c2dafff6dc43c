// Keeps a session going on a model that refuses reasoning once what came before it has changed.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { isKnownToBind } from "../../cost/providers.ts";
import type { Messages } from "../../history/item.ts";
import { isBadRequest, type ThinkingLog } from "../../history/thinking.ts";
import { isVirtual } from "../../pi/books.ts";
import { warn } from "../../pi/notices.ts";
import { ENTRY, ownEntry } from "../../policy/entries.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { objectIn } from "../../util/json.ts";
import { plural } from "../../util/text.ts";
import type { Feature, Needs } from "../feature.ts";
import { withPlea } from "./plea.ts";

/** A plea that is refused, a first refusal and a second one each have a cure of their own. */
const MOST_RETRIES = 3;

export function reasoning(session: Needs<"store" | "books" | "retryRun" | "appendEntry">): Feature {
  const thinkingLog = (ctx: ExtensionContext): ThinkingLog => session.books(ctx).books.timeline.thinking;
  let told: ThinkingLog["lost"] | undefined;
  let hasPleaded = false;
  return {
    editRequest(messages, { ctx }) {
      const { withheldUntil } = thinkingLog(ctx);
      return withheldUntil > 0 ? messages.map((message) => withoutThinkingUntil(withheldUntil, message)) : undefined;
    },
    editPayload(payload, ctx) {
      hasPleaded = false;
      const body = objectIn(payload);
      const model = addresseeOf(body.model, ctx);
      if (model?.api !== "anthropic-messages") return undefined;
      const log = thinkingLog(ctx);
      const { staleRefusals, refusesPlea, hasShownBinding } = log.of(model);
      // Until the user chooses something, requests stay byte for byte Pi's own.
      const hasChosen = (): boolean => log.hasOurChanges || hasDefaults(session.store.getState());
      const isNeeded = staleRefusals > 0 || ((hasShownBinding || isKnownToBind(model)) && hasChosen());
      const edited = isNeeded && !refusesPlea && !log.doubtsPlea ? withPlea(body) : undefined;
      hasPleaded = edited !== undefined;
      return edited;
    },
    onTurnEnd(_event, ctx) {
      const { gap, thinking } = session.books(ctx).books.timeline;
      const { refusals, lost } = thinking;
      if (refusals > 0 && refusals <= MOST_RETRIES) {
        session.retryRun();
        if (refusals === 1) warn(ctx, [RETRYING], "");
      } else if (hasPleaded && gap.failure && isBadRequest(gap.failure)) {
        session.appendEntry(ownEntry(ENTRY.plea, {}));
        session.retryRun();
      }
      const cause = lost === told || gap.failure ? undefined : causeToTell(thinking, ctx, session.store.getState());
      told = lost;
      if (cause)
        warn(
          ctx,
          [
            `This model ties its reasoning to what came before, and has lost ${plural(lost.blocks, "thinking block")} ${cause}`,
          ],
          "",
        );
    },
  };
}

/** Undefined if the user knows already, or if nothing of ours can be to blame. */
function causeToTell(
  { lost, hasOurChanges }: ThinkingLog,
  { model }: ExtensionContext,
  snapshot: Snapshot,
): string | undefined {
  if (lost.blocks === 0 || lost.to === "command") return undefined;
  if (lost.to === "batch")
    return model && isKnownToBind(model)
      ? undefined
      : "to folding. From now on results are folded only in place of a compaction.";
  return hasOurChanges || hasDefaults(snapshot) ? "to a change of the tools, the prompt or the settings." : undefined;
}

const RETRYING =
  "The provider refused this request over the model's earlier reasoning. tbox sends it again, without any reasoning that no longer holds.";

function hasDefaults({ options, masked, catalog }: Snapshot): boolean {
  const hasSettings = Object.keys({ ...options.global, ...options.project }).length > 0;
  return hasSettings || masked.keys().some((name) => catalog.tools.has(name));
}

/** A router's request names the model that it has picked. */
function addresseeOf(id: unknown, ctx: ExtensionContext): ExtensionContext["model"] {
  if (!isVirtual(ctx.model)) return ctx.model;
  return ctx.modelRegistry.getAvailable().find((model) => model.id === id);
}

function withoutThinkingUntil(time: number, message: Messages[number]): Messages[number] {
  if (message.role !== "assistant" || message.timestamp > time) return message;
  return { ...message, content: message.content.filter(({ type }) => type !== "thinking") };
}
