import { quoted } from "../../util/text.ts";
import { visible } from "./page.ts";
import type { Query } from "./query.ts";

/** By git's words, the next step. The first that matches counts. */
const ADVICE: readonly (readonly [RegExp, string])[] = [
  [/promisor|lazy fetch/, "This partial clone lacks that content, and nothing is fetched. Ask the user to fetch it."],
  [/dubious ownership/, "Only the user can mark the repository as safe."],
  [/not a git repository/, "Read the files instead."],
  [/no merge base/, "The clone may be shallow. Compare the two ends with two dots instead."],
  [
    /outside repository|no such path|does not exist in/,
    "Paths start from the working directory, inside the repository.",
  ],
];
const BAD_REVISION = /bad revision|bad object|unknown revision|invalid object name|invalid (symmetric|revision range)/i;

/** Git's own complaint, and what to do about it. */
export function describeFailure(complaint: string, { revision }: Query): string {
  if (complaint.includes("unknown option: --config-env"))
    return "This git is too old to be kept from running other programs. Ask the user to install git 2.31 or later.";
  const advice = ADVICE.find(([words]) => words.test(complaint))?.[1];
  if (!advice && revision && BAD_REVISION.test(complaint))
    return (
      `Git knows no revision ${quoted(visible(revision))}. Give one commit, branch or tag, or a range as main...HEAD; ` +
      "log lists commits and their branches. Files go in paths."
    );
  return [`git failed: ${visible(complaint) || "it gave no reason."}`, advice].filter(Boolean).join("\n");
}
