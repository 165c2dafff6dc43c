// Keeps a session going on a model that refuses reasoning once what came before it has changed.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { isKnownToBind } from "../../cost/binding.ts";
import {
  bindsThinking,
  emptyThinkingLog,
  extendThinkingLog,
  type ThinkingLog,
  thinkingOf,
} from "../../history/thinking.ts";
import { createBranchReader } from "../../pi/branch-reader.ts";
import type { Messages } from "../../pi/message-size.ts";
import { warn } from "../../pi/notices.ts";
import { isVirtual } from "../../pi/read-history.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { objectIn } from "../../util/json.ts";
import { plural } from "../../util/text.ts";
import type { Feature, Needs } from "../feature.ts";
import { withPlea } from "./plea.ts";

/** A plea that is refused, a first refusal and a second one each have a cure of their own. */
const MOST_RETRIES = 3;

export function reasoning(session: Needs<"store" | "retryRun">): Feature {
  const { store } = session;
  const read = createBranchReader(emptyThinkingLog, extendThinkingLog);
  const thinkingLog = (ctx: ExtensionContext): ThinkingLog => read(ctx.sessionManager);
  let toldAt: string | null = null;
  return {
    editRequest(messages, { ctx }) {
      const times = [...thinkingLog(ctx).byModel.values()].map(({ withheldUntil }) => withheldUntil);
      const until = Math.max(0, ...times);
      return until > 0 ? messages.map((message) => withoutThinkingUntil(until, message)) : undefined;
    },
    editPayload(payload, ctx) {
      const body = objectIn(payload);
      const model = addresseeOf(body.model, ctx);
      if (model?.api !== "anthropic-messages") return undefined;
      const log = thinkingLog(ctx);
      const { staleRefusals, refusesPlea } = thinkingOf(log, model);
      // Until the user chooses something, requests stay byte for byte Pi's own.
      const isNeeded =
        staleRefusals > 0 || (bindsThinking(log, model) && (log.hasOurChanges || hasDefaults(store.getState())));
      return isNeeded && !refusesPlea ? withPlea(body) : undefined;
    },
    onTurnEnd(_event, ctx) {
      const { refusals, lostUnawares } = thinkingLog(ctx);
      if (refusals > 0 && refusals <= MOST_RETRIES) {
        session.retryRun();
        if (refusals === 1) warn(ctx, [RETRYING], "");
      }
      if (lostUnawares === 0) return;
      const leaf = ctx.sessionManager.getLeafId();
      if ((ctx.model && isKnownToBind(ctx.model)) || leaf === toldAt) return;
      toldAt = leaf;
      warn(ctx, [describeLoss(lostUnawares)], "");
    },
  };
}

const RETRYING =
  "The provider refused this request over the model's earlier reasoning. tbox sends it again, without any reasoning that no longer holds.";

function describeLoss(blocks: number): string {
  return `This model ties its reasoning to what came before, so folding has cost it ${plural(blocks, "thinking block")}. From now on results are folded only in place of a compaction.`;
}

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
