import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { fromFile } from "../../test/support/fixtures/extensions.ts";
import { filesystemServer, memoryServer } from "../../test/support/fixtures/mcp.ts";
import type { Launch } from "../../test/support/launch.ts";
import { PACKAGE_DIR, Sandbox, type SandboxOptions } from "../../test/support/sandbox.ts";
import { writeHistory } from "./history.ts";
import { PROJECT_FILES } from "./project.ts";
import { STAND_IN, standIn } from "./stand-in.ts";

/** The only variables of the user's that reach Pi: those that describe the terminal and the locale. */
const TERMINAL_VARIABLE =
  /^(TERM|TERM_PROGRAM(_VERSION)?|TERMINFO(_DIRS)?|COLORTERM|COLORFGBG|NO_COLOR|FORCE_COLOR|TMUX|KITTY_WINDOW_ID|WT_SESSION|SSH_TTY|LANG|LC_[A-Z]+|SystemRoot)$/;

const MEMORY = "toolset-state:tbox.mcp@memory";

export const DEMO: SandboxOptions = {
  model: STAND_IN,
  // Installed as a package and not given with `-e`, so that Pi's arguments are the user's alone.
  bare: true,
  // Pi cannot be started in it again, so it could never be trusted later.
  trusted: true,
  settings: {
    packages: [PACKAGE_DIR],
    theme: undefined,
    quietStartup: false,
    // Pi's own default, without which a cap is refused.
    compaction: undefined,
    // So that the first prompt shows a call on demand, and a fold.
    toolsetDefaults: { [MEMORY]: { enabled: true } },
    tbox: { onDemand: [MEMORY], fold: true },
  },
  extensions: {
    "portal/index.ts": fromFile(new URL("portal/index.ts", import.meta.url)),
    "lens/index.ts": fromFile(new URL("lens/index.ts", import.meta.url)),
  },
  mcp: { filesystem: filesystemServer(), memory: memoryServer() },
  files: PROJECT_FILES,
};

/** Runs Pi on this terminal and gives its exit code, as a shell would report it. */
async function runAttached({ args, cwd, env }: Launch): Promise<number> {
  const pi = spawn(process.execPath, args, { cwd, env, stdio: "inherit" });
  // This process has to outlive Pi to remove the scratch directory.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => pi.kill(signal));
  const [code, signal] = await once(pi, "exit");
  return code ?? 128 + constants.signals[signal as NodeJS.Signals];
}

/** Opens the real Pi with this package and sample tools in a scratch directory. Gives Pi's exit code. */
export async function runDemo(args: string[]): Promise<number> {
  const sandbox = await Sandbox.open(DEMO);
  try {
    sandbox.model.fallback = standIn;
    sandbox.model.counts = "cache";
    writeHistory(sandbox);
    const temporary = join(sandbox.root, "tmp");
    mkdirSync(temporary);
    const terminal = Object.entries(process.env).filter(([name]) => TERMINAL_VARIABLE.test(name));
    const TZ = Intl.DateTimeFormat().resolvedOptions().timeZone;
    return await runAttached(sandbox.launch(args, { env: { ...Object.fromEntries(terminal), TZ, TMPDIR: temporary } }));
  } finally {
    await sandbox.dispose();
  }
}
