import type { JsonObject } from "../../../util/json.ts";
import { itemsIn, objectIn, stringIn } from "../../../util/json.ts";
import type { Section } from "../record.ts";
import { safeSection } from "./safe-texts.ts";

/** Pi's own diff of an edit, with its line numbers. Without one, the texts that the call swapped. */
export function diffOf({ details }: JsonObject, args: JsonObject): Section {
  const signed = (sign: string, text: unknown): string[] =>
    stringIn(text) === ""
      ? []
      : stringIn(text)
          .split("\n")
          .map((line) => sign + line);
  const swaps = [args, ...itemsIn(args.edits).map(objectIn)].map(({ oldText, newText }) =>
    [...signed("-", oldText), ...signed("+", newText)].join("\n"),
  );
  return safeSection({
    title: "Diff",
    format: "diff",
    text: stringIn(objectIn(details).diff) || swaps.filter(Boolean).join("\n@@\n"),
  });
}
