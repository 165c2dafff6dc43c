import { onTestFinished } from "vitest";
import { Sandbox, type SandboxOptions } from "./sandbox.ts";

export { maskingExtension, toolsExtension } from "./fixtures/extensions.ts";
export { filesystemServer, fixtureServer, memoryServer } from "./fixtures/mcp.ts";
export { until } from "./wait.ts";

/** A sandbox that is disposed of when the running test finishes. */
export async function createSandbox(options?: SandboxOptions): Promise<Sandbox> {
  const sandbox = await Sandbox.open(options);
  onTestFinished(() => sandbox.dispose());
  return sandbox;
}
