import { bareName } from "../../policy/tool.ts";
import { excerpt } from "../../util/text.ts";
import type { OnDemand } from "./on-demand.ts";
import { wordsOf } from "./words.ts";

const TOPICS = 8;

/** Words that most tool names have, and so say nothing about a toolset. */
const COMMON_WORDS = new Set([
  ..."a add all an and api by create delete for from get in list".split(" "),
  ..."of or patch post read retrieve set the to tool update with".split(" "),
]);

/** What a toolset is about: its author's words, or the commonest words in its tools' names. */
export function topicOf({ toolset, name, tools }: OnDemand): string {
  if (toolset.description) return excerpt(toolset.description, TOPICS * 20);
  const known = new Set(wordsOf(name));
  const words = tools.flatMap((tool) => wordsOf(bareName(tool)));
  const telling = words.filter((word) => !COMMON_WORDS.has(word) && !known.has(word));
  const ranked = [...Map.groupBy(telling, (word) => word.replace(/(ies|y|s)$/, "")).values()]
    .sort((a, b) => b.length - a.length)
    .map(([word]) => word);
  return excerpt(ranked.slice(0, TOPICS).join(" "), TOPICS * 20);
}
