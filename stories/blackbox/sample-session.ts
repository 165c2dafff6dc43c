import type { BlackboxRecord } from "../../src/features/blackbox/record.ts";
import { buildRecords } from "../../src/features/blackbox/records/build.ts";
import { MARKER } from "../../src/features/blackbox/records/marker.ts";
import { sampleSnapshot } from "../sample-snapshot.ts";

export function said(role: string, text: string, fields: object = {}): object {
  return { type: "message", message: { role, content: [{ type: "text", text }], ...fields } };
}

export function custom(customType: string, data: unknown): object {
  return { type: "custom", customType, data };
}

/** A call and its result. */
export function ran(toolName: string, args: unknown, output: string, fields: object = {}): object[] {
  const content = [{ type: "toolCall", id: "call", name: toolName, arguments: args }];
  const result = said("toolResult", output, { toolName, toolCallId: "call", isError: false, ...fields });
  return [said("assistant", "", { content }), result];
}

/** Entries get ids, and local times so that frames are alike in every zone. */
export function branchOf(entries: readonly (object | object[])[]): object[] {
  return entries.flat().map((entry, at) => ({
    id: (0x3fa0c100 + at * 4099).toString(16),
    timestamp: new Date(2026, 2, 2, 14, 5, at * 7).toISOString(),
    ...entry,
  }));
}

/** Oldest first. */
export function recordsOf(entries: readonly (object | object[])[]): BlackboxRecord[] {
  return buildRecords(branchOf(entries), sampleSnapshot().catalog);
}

const NESTED_CALLS = [
  { name: "mcp__github__list_issues", arguments: { label: "login" }, status: "ok", durationMs: 412 },
  { name: "read", arguments: { path: "NOTES.md" }, status: "error", durationMs: 2, error: "No such file" },
];

export const SAMPLE_SESSION = [
  { type: "model_change", provider: "local", modelId: "sample-large" },
  said("user", "Sessions expire a second after login. Find out why, and fix it."),
  ran(
    "bash",
    { command: "rg -n -C1 expires src" },
    "src/session.ts-11-export function open(user: User): Session {\nsrc/session.ts:12:  const expires = Date.now() + 3600;\nsrc/session.ts-13-  return { user, expires };",
    { durationMs: 31 },
  ),
  ran(
    "read",
    { path: "docs/auth.md" },
    "# Authentication\n\nA session lasts **one hour**.\n\n| Setting | Default |\n|---|---|\n| `ttl` | 3600 |",
  ),
  ran(
    "bash",
    { command: "npm test -- session" },
    "✓ opens a session\nFAIL session > lasts an hour\n  expected 3600000, received 3600\n\nCommand exited with code 1",
    { isError: true, durationMs: 2410 },
  ),
  said("assistant", "## Cause\n\nThe lifetime is in *seconds*, and the clock is not:\n\n```ts\nDate.now() + 3600\n```"),
  ran("edit", { path: "src/session.ts", edits: [] }, "Successfully replaced 1 block in src/session.ts."),
  ran("bash", { command: "python3 - <<'PY'\nimport json\nprint(json.dumps({'ttl': 3600}))\nPY" }, '{"ttl": 3600}'),
  ran("codemode", { code: 'return await tools.mcp__github__list_issues({ label: "login" });' }, "Script completed", {
    nestedCalls: { calls: NESTED_CALLS, complete: true },
    durationMs: 460,
  }),
  custom(MARKER, { text: `Keep every duration in milliseconds; don't mix "ttl" units` }),
  custom("tbox-change", {
    command: "/tbox +github off",
    entries: 0,
    moved: [{ id: "tbox.mcp@github", from: "on", to: "off" }],
    removed: ["mcp__github__list_issues"],
  }),
  { type: "branch_summary", summary: "Tried a longer cookie, which changed nothing." },
  { type: "compaction", summary: "## Goal\nFix the early expiry of sessions." },
  said("assistant", "", { stopReason: "error", errorMessage: "429 Too many requests" }),
  {
    type: "message",
    message: { role: "bashExecution", command: "npx vitest run", output: "PASS 14 tests", exitCode: 0 },
  },
];
