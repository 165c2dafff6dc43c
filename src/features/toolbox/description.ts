import { grouped } from "../../util/text.ts";
import type { OnDemand } from "./on-demand.ts";
import { bareName, excerpt, wordsOf } from "./words.ts";

const USAGE =
  "Borrow more tools: search by query, then activate tools or toolsets and call them. " +
  "Any not read-only need riskAcknowledged and riskJustification. ttl: idle prompts.";

/** Up to here the index names every tool, which saves the model a search. */
const SMALL_INDEX_CHARS = 300;
const INDEX_CHARS = 1_200;
const TOPICS = 3;
/** Words that most tool names have, and so say nothing about a toolset. */
const COMMON_WORDS = new Set([
  ..."a add all an and api by create delete for from get in list".split(" "),
  ..."of or patch post read retrieve set the to tool update with".split(" "),
]);

/** The tool's description. It depends on nothing that a loan changes, so that a loan costs no second cache miss. */
export function describeToolbox(onDemand: readonly OnDemand[]): string {
  return onDemand.length === 0 ? USAGE : `${USAGE} Toolsets:\n${indexOf(onDemand)}`;
}

/** What a toolset is about: its author's words, or the commonest words in its tools' names. */
export function topicOf({ toolset, name, tools }: OnDemand, most = TOPICS): string {
  if (toolset.description) return excerpt(toolset.description, most * 20);
  const known = new Set(wordsOf(name));
  const words = tools.flatMap((tool) => wordsOf(bareName(tool)));
  const telling = words.filter((word) => !COMMON_WORDS.has(word) && !known.has(word));
  const ranked = [...Map.groupBy(telling, (word) => word.replace(/(ies|y|s)$/, "")).values()]
    .sort((a, b) => b.length - a.length)
    .map(([word]) => word);
  return excerpt(ranked.slice(0, most).join(" "), most * 20);
}

function indexOf(onDemand: readonly OnDemand[]): string {
  const lines = (detail: (owner: OnDemand) => string): string =>
    onDemand.map((owner) => [excerpt(owner.name, 200), detail(owner)].filter(Boolean).join(": ")).join("\n");
  const complete = lines(({ tools }) => tools.map(({ name }) => name).join(" "));
  if (complete.length <= SMALL_INDEX_CHARS) return complete;
  const topical = lines(topicOf);
  if (topical.length <= INDEX_CHARS) return topical;

  const names: string[] = [];
  let room = INDEX_CHARS;
  for (const { name } of onDemand) {
    room -= name.length + 2;
    if (room < 0) return `${names.join(", ")} and ${grouped(onDemand.length - names.length)} more that search finds`;
    names.push(excerpt(name, 200));
  }
  return names.join(", ");
}
