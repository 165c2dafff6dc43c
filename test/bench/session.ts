import { phrase } from "./words.ts";

const START = Date.UTC(2026, 0, 1);
const NO_TOKENS = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
const USAGE = { ...NO_TOKENS, totalTokens: 0, cost: { ...NO_TOKENS, total: 0 } };
const ASSISTANT = { role: "assistant", api: "openai-completions", provider: "local", model: "recorder", usage: USAGE };

/** A prompt, three calls with their results, and an answer. */
function exchange(seed: number, logLines = 10): object[] {
  const text = (value: string): object[] => [{ type: "text", text: value }];
  const lines = (count: number): string => Array.from({ length: count }, (_, at) => phrase(seed + at, 10)).join("\n");
  const path = `src/${phrase(seed, 2, "/")}.ts`;
  const calls = [
    ["read", { path }, lines(20)],
    ["bash", { command: `git log --oneline -- ${path}` }, lines(6)],
    ["bash", { command: `npm test -- ${path}` }, lines(logLines)],
  ] as const;
  return [
    { role: "user", content: text(phrase(seed, 20)) },
    ...calls.flatMap(([name, args, result], at) => {
      const id = `call_${seed}_${at}`;
      return [
        { ...ASSISTANT, stopReason: "toolUse", content: [{ type: "toolCall", id, name, arguments: args }] },
        { role: "toolResult", toolCallId: id, toolName: name, content: text(result), isError: false },
      ];
    }),
    { ...ASSISTANT, stopReason: "stop", content: text(lines(5)) },
  ];
}

/** A session file of `count` messages. In a `compacted` one Pi draws and sends only the last exchange. */
export function sessionFile(cwd: string, count: number, compacted: boolean, logLines?: number): string {
  const messages: object[] = [];
  while (messages.length < count) messages.push(...exchange(messages.length, logLines));
  const idOf = (index: number): string => index.toString(16).padStart(8, "0");
  const kept = idOf(messages.length - exchange(0).length);
  const entries = [
    ...messages.map((message, at) => ({ type: "message", message: { ...message, timestamp: START + at * 1000 } })),
    ...(compacted ? [{ type: "compaction", summary: "Earlier work.", firstKeptEntryId: kept, tokensBefore: 0 }] : []),
  ].map((entry, at) => ({
    ...entry,
    id: idOf(at),
    parentId: at === 0 ? null : idOf(at - 1),
    timestamp: new Date(START + at * 1000).toISOString(),
  }));
  const header = { type: "session", version: 3, id: "benchmark", timestamp: new Date(START).toISOString(), cwd };
  return [header, ...entries].map((line) => `${JSON.stringify(line)}\n`).join("");
}
