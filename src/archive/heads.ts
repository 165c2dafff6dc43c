// Divides the prompt and the tools into their parts, along a branch.
import { hash } from "node:crypto";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { addPromptParts } from "../cost/prompt-parts.ts";
import { LISTING_SECTIONS, listedIn } from "../cost/script-listing.ts";
import { type HeadLog, sizeOf } from "../history/head.ts";
import { CONCEALED_ENTRY } from "../policy/concealed.ts";
import { dataOf, ENTRY } from "../policy/entries.ts";
import { addCount, declarationKey, type Head, newTable, partKey } from "./statement.ts";

export class HeadWatch {
  readonly #log: HeadLog;
  readonly #off = new Set<string>();
  #head: Head | undefined;

  constructor(log: HeadLog) {
    this.#log = log;
  }

  /** Undefined in a session from before Pi recorded them. The same object until they change. */
  get head(): Head | undefined {
    if (this.#log.content !== undefined) this.#head ??= this.#compose();
    return this.#head;
  }

  add(entry: SessionEntry): void {
    if (entry.type === "message" && entry.message.role === "system") this.#head = undefined;
    if (entry.type !== "custom") return;
    if (entry.customType === CONCEALED_ENTRY) this.#head = undefined;
    else if (entry.customType === ENTRY.change) {
      const { removed, added } = dataOf(ENTRY.change, entry.data);
      this.#switch(removed, added);
    } else if (entry.customType === ENTRY.held) {
      const { removed, released } = dataOf(ENTRY.held, entry.data);
      this.#switch(removed, released);
    }
  }

  #switch(off: readonly string[] = [], on: readonly string[] = []): void {
    for (const name of off) this.#off.add(name);
    for (const name of on) this.#off.delete(name);
    this.#head = undefined;
  }

  #compose(): Head {
    const { content: text, sections, declared, concealed } = this.#log;
    const parts = newTable<number>();
    addPromptParts([text, ...sections.values()].join("\n"), (id, chars) => addCount(parts, promptKey(id), chars));
    let onDemandChars = 0;
    for (const [name, tool] of declared) {
      const { chars } = sizeOf(tool);
      if (concealed.has(name)) onDemandChars += chars;
      else parts[declarationKey(name)] = chars;
    }
    const off = [...this.#off].filter((name) => !declared.has(name));
    const listed = LISTING_SECTIONS.flatMap((name) => listedIn(sections.get(name) ?? ""));
    const content = { parts, onDemandChars, off, listed };
    return { id: hash("md5", JSON.stringify(content), "base64url"), ...content };
  }
}

function promptKey(id: string): string {
  if (id.startsWith("prompt:")) return partKey("prompt", id.slice("prompt:".length));
  return partKey(id, id.startsWith("skill:") ? "listing" : "");
}
