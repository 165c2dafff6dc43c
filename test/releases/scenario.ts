// What the recorder does. Add every new report, entry, key and file here before recording a release.
import type { Step, World } from "./visit.ts";

const readOnly = (name: string) => ({ name, annotations: { readOnlyHint: true } });

export const WORLD: World = {
  toolsets: [
    { id: "portal.web", tools: ["search"] },
    { id: "portal.learn", tools: ["learn"], requires: ["portal.web"] },
    { id: "portal.house", tools: ["knock"] },
    { id: "portal.ghost", tools: ["haunt"], names: ["absent"], requires: ["portal.house"] },
  ],
  extensions: {
    lens: ["zoom"],
    notes: ["jot", "erase", "shred", "tidy", { name: "asleep", defaultActive: false }],
    maps: ["route", "locate"],
    clock: [readOnly("now")],
    attic: [{ name: "rummage", exposure: "deferred" }],
  },
  servers: {
    wiki: { tools: [readOnly("page"), "history", "publish"], exposure: "direct" },
    docs: { tools: ["lookup"], exposure: "deferred" },
  },
  // No command writes these keys.
  settings: {
    tbox: {
      toolbox: { confirm: false, readOnly: ["mcp__wiki__hist*"], ttl: 6 },
      folding: { recentChars: 2_000, exempt: ["zoo*"] },
      profileShortcut: "alt+p",
      profiles: {
        triage: {
          description: "Read the wiki",
          toolsets: { "*": "off", wiki: "auto", notes: "auto", clock: "on" },
          tools: { bash: "off", "er*": "off" },
          slim: false,
          fold: true,
          models: ["elsewhere/*"],
        },
        careful: { readOnly: true, tools: { jot: "on" } },
      },
    },
    piToolMasking: { childPolicy: "settings" },
  },
};

const PROJECT_SETTINGS = {
  tbox: { slim: false, toolDiscipline: true, toolbox: { confirm: true, readOnly: ["route"], ttl: 5 } },
  piToolMasking: { childPolicy: "defer" },
};

const SLOW = `usage = 'await tools.slow("x")'
description = "Runs until it is stopped."
output = "Nothing."
command = "node"
args = ["-e", "setInterval(() => {}, 1000)"]
input = "stdin"
defer_loading = false
yield_time_ms = 1
`;

/** What is kept of the writing visit, from the sandbox's root. */
export const STORED = [
  "agent/settings.json",
  "agent/pi-tbox/groups.json",
  "agent/pi-tbox/command-trust.json",
  "agent/dynamic-tools/starter.toml",
  "agent/dynamic-tools/starter.mjs",
  "project/.pi/settings.json",
  "project/.pi/dynamic-tools/slow.toml",
  "sessions/stored.jsonl",
  "sessions/profiled.jsonl",
];

const NEW = ["--session-dir", "../sessions"];
const RESUME = [...NEW, "--session", "../sessions/stored.jsonl"];
const RESUME_PROFILED = [...NEW, "--session", "../sessions/profiled.jsonl"];
const HI = { prompt: "hi" };
const NEW_SESSION = { rpc: { type: "new_session" } };
const NO_PROJECT_SETTINGS = { remove: ".pi/settings.json" };
const DRIFT = { evaluate: `pi.setActiveTools([...pi.getActiveTools().filter((name) => name !== "jot"), "zoom"])` };

const run = (...lines: string[]): Step[] => lines.map((command) => ({ command }));
const report = (line: string, ...same: string[]): Step => ({ command: `${line} --json`, same });
const toolbox = (args: object): Step => ({ prompt: "Use the toolbox", calls: [{ tool: "toolbox", args }] });
const script = (code: string): Step => ({ prompt: "Run it", calls: [{ tool: "codemode", args: { code } }] });
const why = (name: string): Step => report(`/tbox why ${name}`, "state", "decidedBy.rule", "overrides.rule");

const STATES = ["toolsets.id", "toolsets.state", "toolsets.decidedBy", "toolsets.tools.state"];
const LOANS = ["loans.tool", "loans.reason", "loans.pinned", "loans.promptsLeft"];
const STATUS = report("/tbox status", ...STATES, ...LOANS, "focus.unit", "focus.allowlist", "slim.enabled");
const TOOLBOX = report("/toolbox", ...LOANS, "loans.ttl", "confirm", "toolsets.tools.readOnly");
const DISCIPLINE = report("/tool-discipline", "enabled", "source");
const DEFINITIONS = report("/dynamic-tools", "trust", "definitions.name", "definitions.state", "jobs.name");
const PROFILES = report("/tbox profile", "active", "default", "profiles.name", "profiles.source", "profiles.models");
const READ_LONG = { prompt: "Read it", calls: [{ tool: "read", args: { path: "long.txt" } }] };
const BORROW = toolbox({ action: "activate", toolsets: ["wiki"], profile: "read" });

/** Starts from nothing, and leaves the stored files. */
export const WRITING: Step[] = [
  { write: ".pi/dynamic-tools/slow.toml", content: SLOW },
  { start: ["--no-session"] },
  ...run("/dynamic-tools trust", "/tbox slim on"),
  ...run("/tbox group research add +portal.learn +notes", "/tbox group research drop +notes"),
  ...run("/tbox +lens off", "/tbox +wiki auto", "/tbox tool shred off", "/tbox defaults save --global"),
  { write: ".pi/settings.json", content: PROJECT_SETTINGS },
  { start: ["--no-session", "--approve"] },
  ...run("/tbox +maps auto", "/tbox +clock off", "/tbox tool erase off", "/tbox defaults save"),
  // Untrusted at first, so that it is the commands that switch the built-ins on.
  { start: [...RESUME, "--no-approve"] },
  ...run("/tool-discipline on", "/dynamic-tools new starter"),
  HI,
  { start: [...RESUME, "--approve"] },
  ...run("/tbox +lens on", "/tbox tool locate off", "/tbox focus research"),
  HI,
  ...run("/blackbox mark Under focus", "/tbox focus off"),
  ...run("/tbox +portal.learn off", "/tbox +clock auto", "/tbox tool tid* off"),
  BORROW,
  toolbox({ action: "activate", tools: ["now"], pin: true }),
  toolbox({ action: "activate", tools: ["route"], ttl: 20 }),
  ...run("/toolbox return mcp__wiki__history", "/blackbox mark Keep the wiki on demand"),
  HI,
  { jsonMode: [...RESUME, "--approve", "/tbox group research --json"], same: ["command", "level", "data.name"] },
  { write: "long.txt", content: "A line of a long file.\n".repeat(600) },
  { start: [...RESUME_PROFILED, "--no-approve"] },
  ...run("/tbox profile careful"),
  HI,
  ...run("/blackbox mark Read only", "/tbox profile triage", "/tbox +lens on", "/tbox undo"),
  toolbox({ action: "call", tool: "jot", arguments: {}, riskAcknowledged: true, riskJustification: "To take a note" }),
  READ_LONG,
  READ_LONG,
  // A change of tools loses the cache, which is a moment for a batch.
  ...run("/tbox +maps on"),
  HI,
  ...run("/tbox profile save mine", "/tbox fold on", "/tbox fold off"),
];

/** Each starts from its own copy of the stored files. */
export const READING: Record<string, Step[]> = {
  resumed: [
    { start: [...RESUME, "--approve"] },
    report("/blackbox text kind:decision", "matches", "records.sections.text"),
    report("/blackbox text kind:toolset", "matches"),
    HI,
    { schemasOf: ["toolbox", "wait", "slow", "starter"] },
    STATUS,
    TOOLBOX,
    report("/tbox group list", "groups.name", "groups.toolsets.id"),
    report("/tbox group research", "state", "toolsets.id"),
    report("/tbox defaults", "pins.scope", "pins.key", "pins.state", "toolRules.scope", "toolRules.pattern"),
    DISCIPLINE,
    ...["+portal.learn", "+lens", "+notes", "tidy", "erase", "now", "asleep", "read"].map(why),
    // Only the record of what was held back tells this tool from a dormant one.
    ...run("/tbox +lens on", "/tbox tool shred on"),
    HI,
  ],
  profiled: [
    { start: [...RESUME_PROFILED, "--no-approve"] },
    report("/blackbox text kind:fold", "matches"),
    report("/blackbox text tool:read", "matches", "records.folded"),
    report("/blackbox text tool:jot", "matches"),
    HI,
    { schemasOf: ["toolbox", "tbox_recall"] },
    report("/tbox status", ...STATES, "profile.name", "profile.modified", "fold.enabled", "fold.results"),
    report("/tbox context", "requests", "results.tool", "results.calls"),
    report("/toolbox", "consents.tool", "consents.reason"),
    PROFILES,
    why("bash"),
    toolbox({ action: "call", tool: "jot", arguments: {} }),
    ...["/tbox undo", "/tbox profile mine", "/tbox profile off"].flatMap((line) => [...run(line), HI]),
    { evaluate: `ctx.navigateTree(ctx.sessionManager.getBranch().find((e) => e.data?.text === "Read only").id)` },
    HI,
    ...run("/tbox profile lean --default", "/tbox profile remove mine"),
    NEW_SESSION,
    HI,
    { start: [...NEW, "--no-approve", "--tbox-profile", "review"] },
    HI,
  ],
  focused: [
    { start: [...RESUME, "--approve"] },
    { evaluate: `ctx.navigateTree(ctx.sessionManager.getBranch().find((e) => e.data?.text === "Under focus").id)` },
    HI,
    STATUS,
    why("+lens"),
    ...run("/tbox focus release"),
    HI,
  ],
  pinned: [
    { start: [...NEW, "--approve"] },
    HI,
    BORROW,
    TOOLBOX,
    toolbox({ action: "status" }),
    toolbox({ action: "search", query: "page" }),
    toolbox({ action: "recommend", query: "page" }),
    toolbox({ action: "explain" }),
    toolbox({ action: "explain", toolsets: ["wiki"] }),
    toolbox({ action: "plan", tools: ["route"] }),
    toolbox({ action: "doctor" }),
    toolbox({ action: "deactivate", toolsets: ["wiki"] }),
    { start: [...NEW, "--approve", "--tbox", "research"] },
    HI,
    { start: [...NEW, "--approve"], subagent: true },
    HI,
  ],
  // Pi asks for trust once a project has settings, and its answer would hide ours.
  global: [
    NO_PROJECT_SETTINGS,
    { start: NEW },
    BORROW,
    TOOLBOX,
    DISCIPLINE,
    script(`text(await tools.starter("hello")); return tools.slow("x")`),
    report("/dynamic-tools", "trust", "definitions.name", "definitions.state", "definitions.definition.usage"),
    { rpc: { type: "bash", command: "exit 3" } },
    { prompt: "Read it", calls: [{ tool: "read", args: { path: ".pi/dynamic-tools/slow.toml" } }] },
    report("/blackbox text"),
    { start: NEW, subagent: true },
    HI,
    { start: RESUME },
    ...run("/tool-discipline off", "/dynamic-tools untrust"),
    HI,
    DEFINITIONS,
  ],
  changed: [
    { start: [...RESUME, "--approve"] },
    ...[
      "/tbox all off",
      "/tbox research on",
      "/tbox group research auto",
      "/tbox solo +notes",
      "/tbox defaults restore",
    ].flatMap((line) => [...run(line), HI]),
    ...run("/tbox sync", "/tbox slim off", "/tbox group research remove", "/blackbox export notes.md"),
    ...run("/dynamic-tools new local --project", "/tbox defaults clear", "/tbox defaults clear --global"),
    NEW_SESSION,
    HI,
  ],
  // Fills the fields that are empty while all is well.
  troubled: [
    { write: "../sessions/broken.jsonl", content: "not a session\n" },
    { write: "../agent/dynamic-tools/broken.toml", content: "usage =" },
    { write: "../agent/pi-tbox/groups.json", content: { old: { toolsets: ["gone", "portal.web"] }, bad: 1 } },
    { start: [...NEW, "--approve"] },
    ...Array.from({ length: 4 }, () => [HI, NEW_SESSION]).flat(),
    { prompt: "Note it", calls: [{ tool: "jot" }, { tool: "haunt" }] },
    report("/tbox suggest", "enough", "sessions", "damaged"),
    { write: ".pi/settings.json", content: "{" },
    DRIFT,
    ...["/tbox list", "/tbox list --flat --active"].map((line) => report(line)),
    ...["/tbox chars", "/tbox status", "/tbox defaults show", "/tbox group list"].map((line) => report(line)),
    ...["/toolbox", "/dynamic-tools", "/tbox group old", "/tbox why jot"].map((line) => report(line)),
    { start: [...NEW, "--approve", "--exclude-tools", "grep,toolbox"] },
    ...["/toolbox", "/tool-discipline"].map((line) => report(line)),
  ],
};
