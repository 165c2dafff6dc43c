import { describe, expect, test } from "vitest";
import { loanLines } from "../../components/toolsets/cost/status-tables.ts";
import { TOOLBOX, toolboxSettings } from "../../src/config/toolbox-settings.ts";
import { diagnose } from "../../src/features/toolbox/doctor.ts";
import { lapsedLoans } from "../../src/features/toolbox/give-back.ts";
import { findNamed } from "../../src/features/toolbox/names.ts";
import { planLoan } from "../../src/features/toolbox/plan-loan.ts";
import { passGate } from "../../src/features/toolbox/risk-gate.ts";
import { selectStatus } from "../../src/features/toolsets/status.ts";
import { ENTRY, ownEntry } from "../../src/policy/entries.ts";
import { selectLoans } from "../../src/store/loans.ts";
import { chose, lent, ruled, sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { RISK } from "../support/toolbox.ts";

const GITHUB = "tbox.mcp@github";
const AUTO = chose("auto", GITHUB, "portal.web", "portal.learn");
const CREATE = "mcp__github__create_issue";
const GROUPS = new Map([
  ["web", [GITHUB]],
  ["github", ["portal.web"]],
  ["gone", ["nothing.here"]],
]);

const snapshotOf = (entries = [], rest = {}) => sampleSnapshot({ entries: [...AUTO, ...entries], ...rest });
const plan = (snapshot, call) =>
  planLoan(
    snapshot,
    findNamed(snapshot.catalog, call, () => GROUPS),
    call,
    "a task",
  );
const toolsOf = ({ grants }) => grants.map(({ tool }) => tool);
const options = (global, project) => ({ global: { toolbox: global }, project: { toolbox: project } });

describe("a loan's plan", () => {
  test("takes the read profile unless the call acknowledges risk", () => {
    const read = plan(snapshotOf(), { toolsets: ["github"] });
    expect(toolsOf(read)).toEqual(["get_issue", "list_commits", "search_code"].map((name) => `mcp__github__${name}`));
    expect(read).toMatchObject({ risky: [], notReadOnly: expect.arrayContaining([CREATE]) });
    expect(plan(snapshotOf(), { toolsets: ["github"], ...RISK }).grants).toHaveLength(6);
    expect(plan(snapshotOf(), { toolsets: ["github"], profile: "read", ...RISK }).grants).toHaveLength(3);
  });

  test("counts what the settings list as read-only, and takes their ttl", () => {
    const snapshot = { ...snapshotOf(), options: options({ readOnly: ["web_*"], ttl: 3 }, { ttl: 5 }) };
    expect(plan(snapshot, { toolsets: ["portal.web"] })).toMatchObject({
      risky: [],
      grants: [
        { tool: "web_fetch", ttl: 5, reason: "For “a task”" },
        { tool: "web_search", ttl: 5 },
      ],
    });
  });

  test("brings requirements along, unpinned, and passes over members that a rule switches off", () => {
    const loan = plan(snapshotOf([ruled(false, "web_fetch")]), { tools: ["learn_site"], pin: true, ...RISK });
    expect(loan).toMatchObject({
      required: ["portal.web"],
      grants: [
        { tool: "learn_site", pinned: true },
        { tool: "web_search", pinned: false },
      ],
    });
  });

  test("needs no loan for what is on", () => {
    const loan = plan(snapshotOf(), { tools: ["read", "task_add"], toolsets: ["lens"] });
    expect(loan).toMatchObject({ entries: [], alreadyOn: ["read", "task_add", "tbox.ext@lens"] });
  });

  test("reads a name in the index before a group, and a group before an alias", () => {
    const ids = (name) => findNamed(snapshotOf().catalog, { toolsets: [name] }, () => GROUPS).toolsets[0].id;
    expect(["github", "group:github", "web", "+web"].map(ids)).toEqual([GITHUB, "portal.web", GITHUB, "portal.web"]);
  });

  const focus = { customType: ENTRY.mode, data: { mode: "allowlist", allowlist: ["portal.web"] } };
  test.each([
    [chose("off", "portal.web"), { tools: ["learn_site"] }, "portal.web is required, but is switched off"],
    [chose("off", GITHUB), { toolsets: ["portal.web", "web"] }, `/tbox +${GITHUB} auto`],
    [[focus], { toolsets: ["github"] }, "is outside the focus. The user can leave it with /tbox focus off"],
    [[ruled(false, "web_*")], { toolsets: ["portal.web"] }, "portal.web has nothing to lend"],
    [[], { tools: ["mcp__docs__get_page"] }, "codemode scripts and tool_search reach it"],
    [[], { tools: ["create_isue"] }, `Did you mean ${CREATE}?`],
    [[], { tools: ["github"] }, '"github" is a toolset, not a tool. Name it in toolsets.'],
    [[], { toolsets: [CREATE] }, "is a tool, not a toolset. Name it in tools."],
    [[], { tools: ["toolbox"] }, 'Unknown tool "toolbox"'],
    [[], { toolsets: ["gone"] }, 'No toolset of the group "gone" is installed'],
    [[], { toolsets: ["portal.web"] }, 'No tool of portal.web is read-only. Use profile "all"'],
    [[], { tools: [CREATE], ttl: 0 }, "ttl must be a whole number of prompts from 1 to 10,000"],
    [[], { tools: [CREATE], ttl: 10_001 }, "To keep a loan, use pin"],
  ])("refuses %#: %j %j", (entries, call, message) => {
    expect(() => plan(snapshotOf(entries), call)).toThrow(message);
  });

  test("refuses a server that has not connected, and a tool that Pi excludes", () => {
    const connecting = snapshotOf(chose("auto", "tbox.mcp@slow"), { servers: [{ name: "slow", direct: true }] });
    expect(() => plan(connecting, { toolsets: ["slow"] })).toThrow("tbox.mcp@slow has not connected");
    const excluding = { ...snapshotOf(), isExcluded: (name) => name === CREATE };
    expect(() => plan(excluding, { tools: [CREATE], ...RISK })).toThrow("--exclude-tools");
  });
});

describe("the risk gate", () => {
  const gate = (snapshot, call) => passGate(snapshot, plan(snapshot, call), call, true);

  test.each([
    {},
    { riskAcknowledged: true },
    { ...RISK, riskJustification: " " },
    { ...RISK, riskAcknowledged: false },
  ])("refuses %j", (risk) => {
    expect(() => gate(snapshotOf(), { tools: [CREATE], ...risk })).toThrow(/riskAcknowledged.*riskJustification/);
  });

  test("asks again only for longer terms than the user agreed to", () => {
    const snapshot = { ...snapshotOf([lent(GITHUB, CREATE, { ttl: 4 })]), options: options({ confirm: true }) };
    const answers = [{}, { ttl: 2 }, { ttl: 5 }, { pin: true }].map((terms) =>
      gate(snapshot, { tools: [CREATE], ...RISK, ...terms }),
    );
    expect(answers).toEqual(["go", "go", "ask", "ask"]);
  });

  test.each([
    [{ confirm: true }, { confirm: false, readOnly: ["*"] }, { confirm: true, readOnly: [] }, "is ignored"],
    [{ readOnly: ["a"] }, { confirm: true, readOnly: [" b "] }, { confirm: true, readOnly: ["a", "b"] }, undefined],
    [{ confirm: "yes" }, {}, { confirm: true }, "must be true or false"],
    [{ Confirm: true }, {}, { confirm: true }, "is no setting"],
    ["confirm", {}, { confirm: true }, "must be an object"],
    [{ ttl: 0.5 }, {}, { confirm: false, ttl: 8 }, "global tbox,toolbox,ttl must"],
    [{}, { readOnly: "*" }, { readOnly: [] }, "project tbox,toolbox,readOnly must"],
  ])("reads the settings %j and %j", (global, project, wanted, problem) => {
    const settings = toolboxSettings({ options: options(global, project), problems: [] });
    expect(settings).toMatchObject(wanted);
    const ignored = TOOLBOX.ignored(options(global, project)).map(({ scope, path, why }) => `${scope} ${path} ${why}`);
    expect(ignored).toEqual(problem ? [expect.stringContaining(problem)] : []);
  });

  test("asks while a settings file cannot be read", () => {
    expect(toolboxSettings({ options: options(), problems: ["settings.json is not valid JSON"] }).confirm).toBe(true);
  });
});

describe("loans", () => {
  test("of a required toolset last as long as the loan that requires them", () => {
    const left = (terms) =>
      selectLoans(
        snapshotOf([lent("portal.web", "web_fetch", { ttl: 2 }), lent("portal.learn", "learn_site", terms)]),
      ).map(({ promptsLeft }) => promptsLeft);
    expect([{ ttl: 1 }, { ttl: 5 }, { pinned: true }].map(left)).toEqual([
      [1, 2],
      [5, 5],
      [null, null],
    ]);
  });

  test("lapse when a tool rule overtakes them, pinned or not", () => {
    const loan = lent(GITHUB, CREATE, { pinned: true });
    expect(snapshotOf([loan, ruled(false, CREATE), ruled(true, CREATE)]).ledger.loans.size).toBe(0);
    const snapshot = snapshotOf([ruled(false, CREATE), loan]);
    expect([selectLoans(snapshot), lapsedLoans(snapshot)]).toEqual([[], [CREATE]]);
  });

  test("are in /tbox status as they are in force", () => {
    const snapshot = snapshotOf([
      lent("portal.web", "web_fetch", { ttl: 2 }),
      lent("portal.learn", "learn_site", { pinned: true }),
      lent(GITHUB, CREATE),
      ruled(false, CREATE),
    ]);
    const status = selectStatus(snapshot, { groups: new Map() });
    expect(status.loans).toEqual([
      { tool: "learn_site", reason: expect.any(String), pinned: true, promptsLeft: null },
      { tool: "web_fetch", reason: expect.any(String), pinned: false, promptsLeft: null },
    ]);
    expect(loanLines(status, 80).map((line) => line.at(-1).text)).toEqual(["pinned", "while required"]);
  });

  test("pass over a stored entry of another shape", () => {
    expect(selectLoans(snapshotOf([ownEntry(ENTRY.loans, { granted: [null, { tool: CREATE }], ended: 3 })]))).toEqual(
      [],
    );
  });
});

test("the doctor fails a toolbox that is gone", () => {
  const snapshot = snapshotOf([lent("portal.web", "web_fetch")]);
  expect(diagnose(snapshot)).toEqual({ verdict: "pass", findings: [] });
  const active = snapshot.active.difference(new Set(["toolbox"]));
  expect(diagnose({ ...snapshot, active })).toMatchObject({
    verdict: "fail",
    findings: [{ check: "baseline", names: ["toolbox"] }],
  });
});
