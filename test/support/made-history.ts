// Session files as Pi writes them, made up from a seed, for the tests, the stories, the benchmark and `npm start`.
// The sizes of results, arguments and reasoning, and the requests to a prompt, are about those of real sessions.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SAMPLE_INSTRUCTIONS, SAMPLE_SKILLS } from "./fixtures/skills.ts";
import { CLAUDE } from "./model/claude.ts";
import type { Json } from "./model/request.ts";

export interface Shape {
  readonly seed: number;
  readonly project: string;
  readonly startedAt: number;
  readonly requests: number;
  readonly model?: typeof CLAUDE;
  /** Further tools that it declares and never calls, each with the characters of its declaration. */
  readonly idleTools?: Readonly<Record<string, number>>;
}

const CHARS_PER_TOKEN = 3;
const KINDS = ["input", "output", "cacheRead", "cacheWrite"] as const;
const CACHE_MS = 5 * 60_000;
const KEPT_TOKENS = 20_000;
const PROMPTS = [
  "The checkout test fails on CI but not here. Find out why",
  "Add pagination to the orders endpoint, with tests",
  "Why is the nightly import so slow since Tuesday?",
  "Move the session store to Redis and keep the old keys working",
  "Review the diff on this branch before I merge it",
  "Upgrade the payment SDK and fix whatever breaks",
  "Write a migration that splits the address column",
  "Search returns duplicates after a reindex. Fix it",
  "Now run the whole suite and mend what fails",
  "Explain how refunds flow through the workers",
  "Replace the hand-written retry loop with the shared one",
];
const FILES = ["checkout", "orders", "refunds", "session", "import", "search", "retry"].flatMap((name) => [
  `src/${name}/index.ts`,
  `src/${name}/service.ts`,
  `test/${name}.test.ts`,
]);
const COMMANDS = ["npm test", "git diff main", "rg -n refund src", "npm run lint", "git log --stat -20"];
/** The usual characters of each tool's result. */
const RESULT_CHARS = { bash: 700, read: 2_400, edit: 80, write: 50 };
const CODE = Array.from({ length: 900 }, (_, at) => `  const total${at} = await orders.sum("net", ${at * 7});\n`).join(
  "",
);

class Writer {
  readonly lines: object[] = [];
  readonly #shape: Shape;
  readonly #model: typeof CLAUDE;
  #state: number;
  #now: number;
  #leaf: string | null = null;
  /** The tokens of the prompt and the tools, of the next request, and of what the cache holds. */
  #head = 0;
  #tokens = 0;
  #cached = 0;
  #answers: { id: string; tokens: number }[] = [];

  constructor(shape: Shape) {
    this.#shape = shape;
    this.#model = shape.model ?? CLAUDE;
    this.#state = (shape.seed * 2_654_435_761 + 1) % 2_147_483_647;
    this.#now = shape.startedAt;
  }

  write(): object[] {
    const { seed, project, requests } = this.#shape;
    this.lines.push({ type: "session", version: 3, id: sessionId(seed), timestamp: this.#stamp(), cwd: project });
    this.#declare();
    for (let left = requests; left > 0; ) {
      const run = Math.min(left, 2 + Math.floor(this.#random() * 26));
      this.#prompt();
      for (let step = 1; step <= run; step++) this.#request(step < run);
      left -= run;
    }
    return this.lines;
  }

  #declare(): void {
    const sizes = { read: 650, bash: 520, edit: 1_100, write: 400, ...this.#shape.idleTools };
    const toolsAdded = Object.entries(sizes).map(([name, chars]) => ({
      name,
      description: CODE.slice(0, chars),
      parameters: { type: "object" },
    }));
    const skills = Object.entries(SAMPLE_SKILLS).map(
      ([name, text]) =>
        `  <skill>\n    <name>${name}</name>\n    <description>${text}</description>\n` +
        `    <location>/home/me/.pi/agent/skills/${name}/SKILL.md</location>\n  </skill>`,
    );
    const instructions = `<project_instructions path="${this.#shape.project}/AGENTS.md">\n${SAMPLE_INSTRUCTIONS.repeat(6)}\n</project_instructions>`;
    const sections = {
      rules: `<rules>\n${CODE.slice(0, 2_200)}\n</rules>`,
      project_context: `<project_context>\n${instructions}\n</project_context>`,
      skills: `<skills>\n<available_skills>\n${skills.join("\n")}\n</available_skills>\n</skills>`,
    };
    this.#message({ role: "system", content: "", sections, toolsAdded });
    this.#head = Math.round(JSON.stringify([sections, toolsAdded]).length / CHARS_PER_TOKEN);
    this.#tokens = this.#head;
  }

  #prompt(): void {
    const pause = this.#random() < 0.3 ? 4 * CACHE_MS : 60_000;
    if (this.#answers.length > 0) this.#now += pause;
    if (pause > CACHE_MS) this.#cached = 0;
    const text = this.#pick(PROMPTS);
    this.#message({ role: "user", content: [{ type: "text", text }] });
    this.#tokens += Math.round(text.length / CHARS_PER_TOKEN);
  }

  #request(callsTool: boolean): void {
    if (this.#tokens > this.#model.contextWindow - 16_384) this.#compact();
    this.#now += 4_000 + Math.floor(this.#random() * 12_000);
    const thinking = this.#text(180);
    const calls = Array.from({ length: callsTool ? 1 + Number(this.#random() < 0.25) : 0 }, (_, at) => this.#call(at));
    const said = callsTool ? calls.map(({ call }) => call) : [{ type: "text", text: this.#text(900) }];
    const output = Math.round((2 * thinking.length + JSON.stringify(said).length) / CHARS_PER_TOKEN);
    const { provider, id: model, api } = this.#model;
    const id = this.#message({
      role: "assistant",
      content: [{ type: "thinking", thinking, thinkingSignature: "Eo4B".repeat(80 + (thinking.length >> 1)) }, ...said],
      ...{ api, provider, model, usage: this.#usage(this.#tokens - this.#cached, this.#cached, output) },
      stopReason: callsTool ? "toolUse" : "stop",
    });
    this.#answers.push({ id, tokens: this.#tokens });
    this.#cached = this.#tokens;
    this.#tokens += output;
    for (const { call, text } of calls) {
      const content = [{ type: "text", text }];
      this.#message({ role: "toolResult", toolCallId: call.id, toolName: call.name, content, isError: false });
      this.#tokens += Math.round((text.length + 60) / CHARS_PER_TOKEN);
    }
  }

  #call(at: number) {
    const roll = this.#random();
    const name = roll < 0.5 ? "bash" : roll < 0.8 ? "read" : roll < 0.96 ? "edit" : "write";
    const path = this.#pick(FILES);
    const args = {
      bash: () => ({ command: this.#pick(COMMANDS) }),
      read: () => ({ path, offset: 1 + Math.floor(this.#random() * 400) }),
      edit: () => ({ path, edits: [{ oldText: this.#text(300), newText: this.#text(450) }] }),
      write: () => ({ path, content: this.#text(2_000) }),
    }[name]();
    const call = {
      type: "toolCall",
      id: `toolu_${this.#shape.seed}_${this.lines.length}_${at}`,
      name,
      arguments: args,
    };
    return { call, text: this.#text(RESULT_CHARS[name]) };
  }

  #compact(): void {
    const kept = this.#answers.find(({ tokens }) => this.#tokens - tokens <= KEPT_TOKENS) ?? {
      id: this.#leaf,
      tokens: this.#tokens,
    };
    const summary = CODE.slice(0, 6_000);
    const written = summary.length / CHARS_PER_TOKEN;
    const usage = this.#usage(Math.round(kept.tokens / 3), 0, written);
    this.#add({ type: "compaction", summary, firstKeptEntryId: kept.id, tokensBefore: this.#tokens, usage });
    this.#tokens += this.#head + written - kept.tokens;
    this.#cached = this.#head;
    this.#answers = [];
  }

  #usage(anew: number, cacheRead: number, output: number): object {
    const rates = this.#model.cost;
    const cacheWrite = rates.cacheWrite > 0 ? anew : 0;
    const counts = { input: anew - cacheWrite, output, cacheRead, cacheWrite };
    const cost = Object.fromEntries(KINDS.map((kind) => [kind, (counts[kind] * rates[kind]) / 1e6]));
    const total = Object.values(cost).reduce((a, b) => a + b);
    return { ...counts, totalTokens: anew + cacheRead + output, cost: { ...cost, total } };
  }

  #message(message: object): string {
    return this.#add({ type: "message", message: { ...message, timestamp: this.#now } });
  }

  #add({ type, ...entry }: { type: string; [field: string]: unknown }): string {
    const id = (this.#shape.seed * 4_096 + this.lines.length).toString(16).padStart(8, "0");
    this.lines.push({ type, id, parentId: this.#leaf, timestamp: this.#stamp(), ...entry });
    this.#leaf = id;
    return id;
  }

  /** Half are shorter than `usual`, and a few are many times longer. */
  #text(usual: number): string {
    const spread = (this.#random() + this.#random() + this.#random() - 1.5) * 2.6;
    return CODE.slice(0, Math.ceil(usual * Math.exp(spread)));
  }

  #pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.#random() * items.length)] as Item;
  }

  #random(): number {
    this.#state = (this.#state * 48_271) % 2_147_483_647;
    return this.#state / 2_147_483_647;
  }

  #stamp(): string {
    return new Date(this.#now).toISOString();
  }
}

export function sessionId(seed: number): string {
  return `${seed.toString(16).padStart(8, "0")}-0000-7000-8000-000000000000`;
}

export function madeLines(shape: Shape): object[] {
  return new Writer(shape).write();
}

/** Where Pi would keep it. Gives the file's path. */
export function writeSession(agentDir: string, lines: readonly (object | string)[]): string {
  const { id, cwd, timestamp } = lines.find((line: Json) => line.type === "session") as Json;
  const folder = join(agentDir, "sessions", `--${cwd.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}--`);
  const path = join(folder, `${timestamp.replace(/[:.]/g, "-")}_${id}.jsonl`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, lines.map((line) => `${typeof line === "string" ? line : JSON.stringify(line)}\n`).join(""));
  return path;
}

/** Mostly short, and a few that fill the window. Their mean is about that of real sessions. */
const LENGTHS = [38, 12, 150, 25, 6, 64, 20, 240, 31, 45, 9, 110];

/** Sessions on the working days of the four weeks before `now`, over and over. */
export function* monthOfWork(now: number, projects: readonly string[]): Generator<Shape> {
  for (let seed = 1; ; seed++) {
    const day = new Date(now);
    day.setDate(day.getDate() - 1 - ((seed * 11) % 28));
    day.setHours(9 + (seed % 7), (seed * 13) % 60, 0, 0);
    if (day.getDay() % 6 === 0) continue;
    const project = projects[Math.floor(Math.sqrt(seed * 7)) % projects.length] ?? "";
    yield { seed, project, startedAt: day.getTime(), requests: LENGTHS[seed % LENGTHS.length] ?? 0 };
  }
}
