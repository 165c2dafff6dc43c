import type { BatchAccount } from "../cost/books.ts";
import { grouped, plural } from "../util/text.ts";

const CAUSES = {
  saving: "it repays the cache",
  expired: "the cache had expired",
  model: "the model changed",
  tools: "the tools or the prompt changed",
  compaction: "the conversation was compacted",
  window: "the window was filling",
  user: "you asked",
};

export function describeBatch({ results, savedTokens, cause }: BatchAccount): string {
  return `Folded ${plural(results.length, "result")} (−${grouped(savedTokens)} tokens a request), as ${CAUSES[cause]}`;
}
