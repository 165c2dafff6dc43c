import { fileURLToPath } from "node:url";
import { Sandbox, type SandboxOptions } from "../support/sandbox.ts";
import { until } from "../support/wait.ts";
import type { Inputs } from "./inputs.ts";
import { sessionFile } from "./session.ts";
import { phrase } from "./words.ts";

const TOOLS_IN_A_TOOLSET = 10;

export const inside = (file: string): string => fileURLToPath(new URL(`inside/${file}`, import.meta.url));

interface Setup extends Pick<SandboxOptions, "settings"> {
  /** `timed` is our extension inside the stopwatch, `installed` is ours as users have it. */
  readonly product: "timed" | "installed" | "none";
  readonly tools: number;
  readonly entries?: number;
  readonly compacted?: boolean;
  /** The lines in each test run's output. */
  readonly logLines?: number;
}

/** A sandbox, and the arguments that give its Pi the tools and the session. */
export interface Rig {
  readonly sandbox: Sandbox;
  readonly args: string[];
}

export const toolsetId = (index: number): string => `${phrase(index, 2, "-")}.${index}`;

/** Opens a rig for each setup, for as long as `measure` runs. */
export async function withRigs<T>(
  inputs: Inputs,
  setups: Setup[],
  measure: (...rigs: Rig[]) => Promise<T>,
): Promise<T> {
  const rigs = await Promise.all(setups.map((setup) => openRig(inputs, setup)));
  try {
    return await measure(...rigs);
  } finally {
    await Promise.all(rigs.map(({ sandbox }) => sandbox.dispose()));
  }
}

/** Does something, and gives the next thing of that kind which is recorded inside Pi. */
export async function recorded({ sandbox }: Rig, kind: string, act: () => unknown) {
  const seen = sandbox.journal(kind).length;
  await act();
  const [value] = await until(
    () => sandbox.journal(kind).length > seen && sandbox.journal(kind).slice(seen),
    () => `a record of ${kind}`,
  );
  return value;
}

async function openRig(
  inputs: Inputs,
  { product, tools, entries, compacted = false, logLines, settings }: Setup,
): Promise<Rig> {
  const sandbox = await Sandbox.open({
    bare: product !== "installed",
    settings,
    model: { contextWindow: 100_000_000 },
    files: { "toolsets.json": JSON.stringify(toolsetsOf(inputs, tools)) },
  });
  const session =
    entries && sandbox.write("session.jsonl", sessionFile(sandbox.projectDir, entries, compacted, logLines));
  const extensions = [...(product === "timed" ? ["stopwatch.ts"] : []), "toolsets.ts"];
  const args = [...extensions.flatMap((file) => ["-e", inside(file)]), ...(session ? ["--session", session] : [])];
  return { sandbox, args };
}

function toolsetsOf({ tools }: Inputs, count: number): object[] {
  // A stride, so that a small sample is drawn from the whole catalog as a large one is.
  const toolAt = (index: number): object => {
    const { name, description = "", inputSchema } = tools[(index * 101) % tools.length];
    return { name: `${name.replace(/\W/g, "_").slice(0, 58)}_${index}`, description, parameters: inputSchema };
  };
  return Array.from({ length: count / TOOLS_IN_A_TOOLSET }, (_, index) => ({
    id: toolsetId(index),
    tools: Array.from({ length: TOOLS_IN_A_TOOLSET }, (_, at) => toolAt(index * TOOLS_IN_A_TOOLSET + at)),
  }));
}
