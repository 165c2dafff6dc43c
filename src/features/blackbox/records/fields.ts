import { itemsIn, type JsonObject, objectIn, stringIn } from "../../../util/json.ts";

const YEAR_9999 = Date.UTC(9999, 0);

export function numberIn(value: unknown): number | undefined {
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

export function timeOf({ timestamp }: JsonObject): number | undefined {
  const time = numberIn(timestamp) ?? Date.parse(stringIn(timestamp));
  return time >= 0 && time < YEAR_9999 ? time : undefined;
}

/** What a person saw of a message. Thinking, signatures and the bytes of images are left out. */
export function visibleText(content: unknown): string {
  if (typeof content === "string") return content;
  const texts = itemsIn(content).map((item) => {
    const { type, text } = objectIn(item);
    if (type === "image") return "[image omitted]";
    return type === "text" ? stringIn(text) : "";
  });
  return texts.filter((text) => text !== "").join("\n");
}
