import { Account } from "../../src/cost/account.ts";
import { Timeline } from "../../src/history/timeline.ts";
import { CLAUDE } from "./model/claude.ts";

/** A session's entries, written turn by turn with the usage that a provider with a perfect cache would report. */
export class MadeSession {
  entries = [];
  now = 1e12;
  /** The tokens of the last request, and of the next. */
  sent = 0;
  tokens = 3_000;

  constructor(model = CLAUDE, charsPerToken = 2.6) {
    this.model = model;
    this.charsPerToken = charsPerToken;
  }

  add(entry) {
    const id = `e${this.entries.length}`;
    this.entries.push({
      ...entry,
      id,
      parentId: this.entries.at(-1)?.id ?? null,
      timestamp: new Date(this.now).toISOString(),
    });
    return id;
  }

  /** One request, whose answer calls a tool that prints so many characters. */
  turn({ chars = 8_000, tool = "bash", args = {}, pause = 10, read = this.sent, ...more } = {}) {
    this.now += pause * 1000;
    const { cost: rates, provider, id: model, api } = this.model;
    const anew = this.tokens - read;
    const written = rates.cacheWrite > 0 ? anew : 0;
    const usage = { input: anew - written, cacheRead: read, cacheWrite: written, output: 50, ...more };
    const total = Object.entries(rates).reduce((sum, [kind, rate]) => sum + (usage[kind] * rate) / 1e6, 0);
    const call = { type: "toolCall", id: `c${this.entries.length}`, name: tool, arguments: args };
    const answer = {
      provider,
      model,
      api,
      content: [call],
      stopReason: "toolUse",
      usage: { ...usage, cost: { total } },
    };
    this.add({ type: "message", message: { role: "assistant", ...answer, timestamp: this.now } });
    this.sent = this.tokens;
    this.tokens += Math.round((chars + 70) / this.charsPerToken);
    const content = [{ type: "text", text: "word ".repeat(chars / 5) }];
    const result = { toolCallId: call.id, toolName: tool, content, isError: false, timestamp: this.now };
    return this.add({ type: "message", message: { role: "toolResult", ...result } });
  }

  turns(count, each) {
    for (let turn = 0; turn < count; turn++) this.turn(each);
    return this;
  }

  account(world = {}) {
    const timeline = new Timeline().extend(this.entries);
    return new Account(timeline, { findModel: () => this.model, compaction: () => undefined, ...world }).catchUp(
      this.model,
    );
  }
}
