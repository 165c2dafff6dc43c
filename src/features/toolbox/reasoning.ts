import type { Snapshot } from "../../store/snapshot.ts";
import { plural } from "../../util/text.ts";

/** Whether a change of the declared tools would cost the model its reasoning. Only the user may choose that. */
export function isBound({ history }: Snapshot): boolean {
  return history().boundThinking > 0;
}

/** The end of a sentence about such a change. */
export function describeLoss({ history }: Snapshot): string {
  return `would drop your earlier reasoning (${plural(history().boundThinking, "thinking block")})`;
}
