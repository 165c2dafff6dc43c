import { rmSync } from "node:fs";
import { createFile } from "../../config/create-file.ts";
import { Refusal } from "../../util/refusal.ts";

/** A script, as Pi's own runtime is the one program that every system has. */
const SCRIPT = `// The input is the last argument, and what this prints is the result.
console.log(process.argv.slice(2).join(" "));
`;

/** Writes a definition and its script, or neither, and says what it wrote. */
export function writeStarter(path: string, name: string): string {
  if (!createFile(path, starterOf(name))) throw new Refusal(`${path} exists already. Edit it, or choose another name.`);
  try {
    const isNew = createFile(path.replace(/\.toml$/, ".mjs"), SCRIPT);
    return `Wrote ${path}\nIt runs ${name}.mjs beside it${isNew ? "" : ", which was there already: read it first"}.`;
  } catch (error) {
    rmSync(path, { force: true });
    throw error;
  }
}

/** A definition that works as it is, with every field explained. */
export function starterOf(name: string): string {
  return `# A command tool. Edits apply to the next script; /dynamic-tools shows any error.

# Required. The exact call, as the model should write it. A tool takes one string.
usage = 'await tools.${name}("text to repeat")'

# Required. A program on PATH, such as "git", or a path from this file.
# There is no shell. Files that end in .js, .mjs or .cjs run on Pi's own runtime.
command = "./${name}.mjs"

# Fixed arguments, which come before the input.
# args = ["--flag", "value"]

# How the program gets the string: "arg" (as the last argument) or "stdin".
# input = "arg"

# Help that the model reads when it looks the tool up.
description = "Repeats its input."
# output = "What the result looks like."

# false puts the usage in every prompt, so that the model needs no look-up.
# defer_loading = true

# Still running after this long, the call returns { job } for tools.wait({ job }).
# yield_time_ms = 10000
`;
}
