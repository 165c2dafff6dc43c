// Keeps git from writing, and from starting any program that a setting names. arguments.ts has each command's flags.
import { Refusal } from "../../util/refusal.ts";

/** A variable that is always empty. Git reads that as false, or as no program. */
const BLANK = "TBOX_GIT_BLANK";
const BLANKED_SETTINGS = [
  "core.fsmonitor",
  // `diff` otherwise rewrites the index, even with no optional locks.
  "diff.autoRefreshIndex",
  // These only keep the output plain.
  "core.quotePath",
  "color.status",
];

/** Of git's own variables, only those that say where the repository and the settings are. A git hook sets some. */
const KEPT_VARIABLES =
  /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|\w*OBJECT_DIRECTOR\w+|CEILING_DIRECTORIES|DISCOVERY_\w+|CONFIG_\w+)$/i;

/** Lists every setting of a content filter. No one switch turns them all off. */
export const LIST_FILTERS = ["config", "--null", "--name-only", "--get-regexp", String.raw`^filter\.`];

/** The options that go before git's command, given what `LIST_FILTERS` printed. */
export function restrainingOptions(filters = ""): string[] {
  if (filters.includes("\uFFFD"))
    throw new Refusal(
      "Git was not run: its settings have a filter whose name is not UTF-8, so it cannot be switched off. " +
        "Ask the user to rename that filter.",
    );
  const keys = new Set([...BLANKED_SETTINGS, ...filters.split("\0").filter(Boolean)]);
  // Not `-c`, which would split a filter's name at an equals sign.
  const blanks = [...keys].map((key) => `--config-env=${key}=${BLANK}`);
  return ["--no-pager", "--no-optional-locks", "--literal-pathspecs", ...blanks];
}

export function restrainedEnvironment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_/i.test(name) || KEPT_VARIABLES.test(name));
  return {
    ...Object.fromEntries(inherited),
    [BLANK]: "",
    // A partial clone fetches what it lacks. A git that is too old for the first variable is allowed no transport.
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: "",
    // The user's settings may send traces to a file or a socket.
    GIT_TRACE2: "0",
    GIT_TRACE2_EVENT: "0",
    GIT_TRACE2_PERF: "0",
    // We recognise git's errors by their English words, and match names byte by byte.
    LC_ALL: "C",
  };
}
