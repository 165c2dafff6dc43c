import type { Launch } from "./launch.ts";
import type { Sandbox } from "./sandbox.ts";

/** Starts this sandbox's Pis through a shell line that ends by running `"$@"`. */
export function launchThrough(sandbox: Sandbox, line: string): void {
  const launch = sandbox.launch.bind(sandbox);
  sandbox.launch = (...given): Launch => {
    const { args, ...rest } = launch(...given);
    return { ...rest, command: "sh", args: ["-c", line, "sh", process.execPath, ...args] };
  };
}

/** Root may write anywhere, so there Pi gives up that power and file permissions bind it as they do a user. */
export function obeyPermissions(sandbox: Sandbox): void {
  if (process.getuid?.() === 0) launchThrough(sandbox, 'exec setpriv --bounding-set=-dac_override "$@"');
}
