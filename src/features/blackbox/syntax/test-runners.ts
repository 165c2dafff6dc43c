import { LIMITS } from "../../../policy/limits.ts";
import { splitHeredocs } from "./heredocs.ts";
import { simpleCommands } from "./shell-words.ts";

const RUNNERS = "vitest|jest|mocha|ava|jasmine|pytest|py\\.test|tox|nox|rspec|phpunit|pest|ctest|bats|gotestsum";
/** Options may stand before a subcommand, each with a value or without. */
const OPTIONS = "( [-+]\\S+( [^-+ ]\\S*)?){0,8}";
const TEST_COMMAND = new RegExp(
  `^(${[
    RUNNERS,
    `(npm|pnpm|yarn|bun)${OPTIONS}( run(-script)?${OPTIONS})? (t|test([:-]\\S+)?|${RUNNERS})`,
    `(cargo|go|deno|dotnet|swift|mix|dart|flutter|zig|zig build|stack|cabal|bazel|rails|composer|playwright|ng|php artisan)${OPTIONS} (test|nextest)`,
    "(make|just|rake|mvnw?|gradlew?|sbt)( \\S+)* (\\S*:)?(tests?|check|spec|verify)([:-]\\S+)?",
    `(python[\\d.]*|py)${OPTIONS} (-m (pytest|unittest)|manage\\.py test)`,
    "(node|tsx)( -\\S+( [^- ]\\S*)?){0,8} --test",
    "cypress run",
  ].join("|")})( |$)`,
);
/** Every such command has one of these words, so most scripts need no parsing. */
const TEST_WORD = new RegExp(String.raw`test|check|spec|verify|cypress|\bt\b|\\\n|${RUNNERS}`);

/** Whether any command of a script is a common test runner. */
export function runsTests(script: string): boolean {
  if (!TEST_WORD.test(script)) return false;
  const parts = splitHeredocs(script.slice(0, LIMITS.commandChars)).filter(({ isBody }) => !isBody);
  return parts.some(({ text }) => simpleCommands(text).some((words) => TEST_COMMAND.test(words.join(" "))));
}
