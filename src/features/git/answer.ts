// Answers one query of the model's. It is loaded at the first call, since it brings execa with it.
import { Refusal } from "../../util/refusal.ts";
import { argumentsFor } from "./arguments.ts";
import { describeFailure } from "./failure.ts";
import { PAGE_BYTES, pageOf } from "./page.ts";
import type { Query } from "./query.ts";
import { LIST_FILTERS, restrainingOptions } from "./restraints.ts";
import { type Place, runGit } from "./run-git.ts";

const FIRST_PAGE = { from: 0, length: PAGE_BYTES };
/** How `git config` exits when no setting matches. */
const NO_MATCH = 1;

export async function answer(query: Query, place: Place): Promise<string> {
  const args = argumentsFor(query);
  const { offset = 0 } = query;

  // Outside a repository `diff` would compare plain files, and not say why.
  const located = await runGit([...restrainingOptions(), "rev-parse", "--git-dir"], place, FIRST_PAGE);
  if (located.exitCode !== 0) throw new Refusal(describeFailure(located.complaint, query));

  const options = restrainingOptions(await listFilters(query, place));
  const printed = await runGit([...options, ...args], place, { from: offset, length: PAGE_BYTES });
  if (printed.exitCode !== 0 && !printed.hasMore) throw new Refusal(describeFailure(printed.complaint, query));
  // A diff says so by itself, but a file that is shown or blamed is printed as it is.
  if (isWholeFile(query) && printed.bytes.includes(0)) return "That file is binary, so it is not shown.";
  if (printed.bytes.length > 0) return pageOf(printed, offset);
  if (offset > 0) throw new Refusal(`The output ends before the offset ${offset}. Start again with no offset.`);
  return describeNothing(query);
}

/** Asked at every call, as the settings may have changed since the last. */
async function listFilters(query: Query, place: Place): Promise<string> {
  const { bytes, hasMore, exitCode, complaint } = await runGit(
    [...restrainingOptions(), ...LIST_FILTERS],
    place,
    FIRST_PAGE,
  );
  if (hasMore)
    throw new Refusal(
      "Git was not run: its settings have too many filters to switch off. Ask the user to remove some.",
    );
  if (exitCode !== 0 && exitCode !== NO_MATCH) throw new Refusal(describeFailure(complaint, query));
  return bytes.toString();
}

function isWholeFile({ command, revision = "" }: Query): boolean {
  // A revision that starts with `:/` names a commit by its message.
  return command === "blame" || (command === "show" && /:(?!\/)/.test(revision));
}

/** Git's silence would read as "nothing has changed" to a model that has asked the wrong question. */
function describeNothing({ command, revision, staged, paths = [] }: Query): string {
  const isUnstaged = command === "diff" && !revision && !staged;
  const sentences = [
    isUnstaged ? "No unstaged changes. Try staged, or status for files that are not tracked." : "Git found nothing.",
    paths.length > 0 && "Paths start from the working directory, and are not globs.",
  ];
  return sentences.filter(Boolean).join(" ");
}
