import type { JsonObject } from "../../../util/json.ts";
import { stringIn } from "../../../util/json.ts";
import type { Draft, Kind } from "../record.ts";
import { visibleText } from "./fields.ts";

export function proseDraft(kind: Kind, text: string, lead = ""): Draft {
  const title = kind === "prompt" || kind === "decision" ? text : text.replace(/^#{1,6} /gm, "");
  return { kind, title: lead + title, sections: [{ title: "", format: "markdown", text }] };
}

export function promptDraft({ content }: JsonObject): Draft {
  return proseDraft("prompt", visibleText(content));
}

/** What it said, and then how it broke off, if it did. */
export function assistantDrafts({ content, stopReason, errorMessage }: JsonObject): Draft[] {
  const text = visibleText(content).trim();
  const said = text === "" ? [] : [proseDraft("assistant", text)];
  if (stopReason !== "error" && stopReason !== "aborted") return said;

  const [status, lead] =
    stopReason === "error" ? (["failed", "Assistant error"] as const) : (["cancelled", "Assistant aborted"] as const);
  const cause = stringIn(errorMessage);
  const sections = [{ title: "Error", format: "output", text: cause || lead } as const];
  return [...said, { kind: "error", status, title: cause ? `${lead}: ${cause}` : lead, sections }];
}

export function modelDraft({ provider, modelId }: JsonObject): Draft {
  const model = [provider, modelId].map(stringIn).filter(Boolean).join("/") || "an unnamed model";
  return { kind: "model", title: model, sections: [{ title: "", format: "text", text: `Switched to ${model}` }] };
}
