/** A definition that works as it is, with every field explained. */
export function starterOf(name: string): string {
  return `# A command tool. Edits apply to the next script; /dynamic-tools shows any error.

# Required. The exact call, as the model should write it. A tool takes one string.
usage = 'await tools.${name}("text to repeat")'

# Required. A program on PATH, or a path from this file, such as "./${name}.mjs".
# There is no shell. Files that end in .js, .mjs or .cjs run on Pi's own runtime.
command = "echo"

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
