import { createStore } from "zustand/vanilla";
import { CommandTools } from "../../components/command-tools/command-tools.tsx";
import type { Definition } from "../../src/features/command-tools/definition.ts";
import { DISTRUST } from "../../src/features/command-tools/discovery.ts";
import type { DefinitionRow, Report } from "../../src/features/command-tools/report.ts";
import { KEY, type Story } from "../story.ts";

const folders = { global: "/agent/dynamic-tools", project: "/project/.pi/dynamic-tools" };

function row(name: string, fields: Partial<Definition> | null, rest: Partial<DefinitionRow> = {}): DefinitionRow {
  const { scope = "global", state = "on" } = rest;
  const defaults = { usage: `await tools.${name}("…")`, command: name, args: [], deferLoading: true };
  const definition = fields && { ...defaults, input: "arg" as const, ...fields };
  const toolset = ["on", "off", "invalid"].includes(state) ? `tbox.cmd@${name}` : null;
  return { name, scope, state, path: `${folders[scope]}/${name}.toml`, problem: null, toolset, definition, ...rest };
}

const history = row("file_history", {
  command: "git",
  args: ["log", "--follow", "--format=%h %s", "--"],
  description: "The last 20 commits that changed a file.",
  output: "One commit a line.",
  deferLoading: false,
});
const script = row("npm_script", { command: "npm", args: ["run"], description: "Runs a script.", yieldTimeMs: 10_000 });
const empty: Report = { folders, trust: null, warnings: [], definitions: [], jobs: [] };

export const BUSY_REPORT: Report = {
  ...empty,
  trust: "own",
  jobs: [{ job: "npm_script-3fa9c210", name: "npm_script", input: "test", pid: 4821, seconds: 74 }],
  definitions: [
    history,
    row("json_shape", { command: "./json_shape.mjs", input: "stdin" }, { state: "off" }),
    row("lint", null, {
      scope: "project",
      state: "invalid",
      problem: `${folders.project}/lint.toml:3: Unknown field "arg". Did you mean "args"?`,
    }),
    row("lint", {}, { state: "shadowed", problem: `${folders.project}/lint.toml takes its place.` }),
    script,
    row("ports", {}, { problem: `${folders.global}/ports.toml: The command "ports" was not found on PATH.` }),
    row("read", {}, { state: "skipped", problem: "The name belongs to a tool from Pi. Rename the file." }),
  ],
};

const keptOut: Report = {
  ...empty,
  trust: "undecided",
  warnings: [DISTRUST.undecided ?? ""],
  definitions: [
    row("deploy", { command: "./deploy.sh", args: ["--env"] }, { scope: "project", state: "untrusted" }),
    history,
    { ...script, state: "excluded", toolset: null, problem: "Pi's --tools or --exclude-tools keeps it out." },
  ],
};

function story(name: string, report: Report, rest: Partial<Story> = {}): Story {
  return { name, element: <CommandTools reports={createStore(() => report)} stop={() => {}} />, ...rest };
}

export const stories: Story[] = [
  story("command tools", BUSY_REPORT, { keys: [KEY.down] }),
  story("command tools, a running job", BUSY_REPORT),
  story("command tools, searching for an error", BUSY_REPORT, { keys: ["invalid"] }),
  story("command tools, no match", BUSY_REPORT, { keys: ["zzz"] }),
  story("command tools, one entry", BUSY_REPORT, { keys: [KEY.down, KEY.enter] }),
  story("command tools, kept out by trust and --tools", keptOut),
  story("command tools, none yet", empty),
  story("command tools as text", BUSY_REPORT, { text: true }),
];
