import type { Moment } from "../../cost/edit.ts";
import { roomForRequest } from "../../cost/estimate.ts";
import { grouped, plural } from "../../util/text.ts";

/** What comes back once folding is off, and whether that fits. Blank if the last request had nothing folded. */
export function describeUnfolding({ conversation, tariff, limit }: Moment): string {
  const results = conversation.lines.filter(({ note, shown, whole }) => (note ?? shown) < whole).length;
  if (results === 0 || !conversation.isEdited) return "";
  const back = `${plural(results, "folded result")} will be whole again in the next request (+${plural(Math.round(conversation.spared), "token")}).`;
  const window = tariff.model?.contextWindow || Infinity;
  const tokens = conversation.tokens + conversation.spared;
  const size = `${back} At about ${grouped(tokens)} tokens`;
  if (tokens > roomForRequest(window))
    return `${size} it no longer fits the window of ${grouped(window)}: run /compact first.`;
  return tokens > (limit ?? Infinity) ? `${size} Pi will then /compact it, unless you switch folding on again.` : back;
}
