import { SAMPLE_INSTRUCTIONS, SAMPLE_SKILLS, skillFiles } from "../../test/support/fixtures/skills.ts";

/** Together they are well past what folding leaves whole. */
const DAYS = 18;
const LINES = 110;

export const LOG_PATHS: readonly string[] = Array.from({ length: DAYS }, (_, at) => `logs/day-${at + 1}.log`);

export const PROJECT_FILES: Readonly<Record<string, string>> = {
  "README.md": "A scratch project for trying pi-tbox-ink. It is removed when Pi exits.\n",
  "AGENTS.md": SAMPLE_INSTRUCTIONS,
  ...skillFiles(SAMPLE_SKILLS),
  ...Object.fromEntries(LOG_PATHS.map((path, day) => [path, logOf(day)])),
};

function logOf(day: number): string {
  const line = (at: number): string =>
    `worker-${at % 7} finished job ${day * LINES + at} of the nightly import in ${(at * 37) % 900} ms, with no errors`;
  return Array.from({ length: LINES }, (_, at) => `${line(at)}\n`).join("");
}
