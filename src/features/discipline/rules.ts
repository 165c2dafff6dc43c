export const PROMPT_SECTION = "tool_discipline";

/** The tools for each job, the preferred one first. */
const JOBS = [
  { tools: ["ffgrep", "grep"], rule: (tool: string) => `Search file contents with \`${tool}\`.` },
  {
    tools: ["fffind", "find"],
    rule: (tool: string) => `Locate files and programs by name with \`${tool}\`, not which.`,
  },
  { tools: ["ls"], rule: (tool: string) => `List a directory with \`${tool}\`.` },
  {
    tools: ["read"],
    rule: (tool: string) => `Open files with \`${tool}\` (offset and limit give a part), not cat, sed, head or tail.`,
  },
];
const SHELLS = ["bash", "powershell"];

/** The section's text, which names no tool outside `usable`. Blank when there is no tool to recommend. */
export function searchRules(usable: ReadonlySet<string>, hasRipgrep: boolean): string {
  const rules = JOBS.flatMap(({ tools, rule }) => {
    const tool = tools.find((name) => usable.has(name));
    return tool ? rule(tool) : [];
  });
  const shell = SHELLS.find((name) => usable.has(name));
  if (shell && rules.length > 0) {
    rules.push(`Never do those jobs through \`${shell}\`. Keep it for builds, tests, git, the network and pipelines.`);
    if (hasRipgrep) rules.push("Where a pipeline has to filter text, use rg.");
  }
  return rules.map((rule) => `- ${rule}`).join("\n");
}
