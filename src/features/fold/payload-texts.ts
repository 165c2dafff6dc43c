import { itemsIn, objectIn } from "../../util/json.ts";

/** The conversation of a request in any format that Pi speaks. Empty for a format of some extension's own. */
export function conversationIn(payload: unknown): readonly unknown[] {
  const body = objectIn(payload);
  return itemsIn(body.messages ?? body.input ?? body.contents ?? objectIn(body.context).messages);
}

/** Every string in a value, as `comparable` gives it. */
export function textsIn(root: unknown): Set<string> {
  const texts = new Set<string>();
  const pending = new Set([root]);
  for (const value of pending) {
    if (typeof value === "string") texts.add(comparable(value));
    else if (typeof value === "object" && value !== null && !ArrayBuffer.isView(value))
      for (const inner of Object.values(value)) pending.add(inner);
  }
  return texts;
}

/** A text less what Pi itself changes on its way to a provider. */
export function comparable(text: string): string {
  const wellFormed = text.isWellFormed() ? text : text.replace(/\p{Surrogate}/gu, "");
  return wellFormed.trim();
}
