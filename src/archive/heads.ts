// Follows the prompt and the tools along a branch.
import { hash } from "node:crypto";
import { contentText } from "@earendil-works/pi-ai";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { addPromptParts } from "../cost/prompt-parts.ts";
import { type Patch, sectionsAfter } from "../cost/request/patch.ts";
import { LISTING_SECTIONS, listedIn } from "../cost/script-listing.ts";
import { valueChars } from "../history/item.ts";
import { CONCEALED_ENTRY, readConcealed } from "../policy/concealed.ts";
import { dataOf, ENTRY } from "../policy/entries.ts";
import { ANCHOR_TOOL } from "../policy/tool.ts";
import { addCount, declarationKey, type Head, newTable, partKey } from "./statement.ts";

/** About what a format puts around a declaration. */
const DECLARATION_FRAME_CHARS = 30;

export class HeadWatch {
  #prompt: Patch | undefined;
  #content = "";
  readonly #declared = new Map<string, number>();
  #concealed: ReadonlySet<string> = new Set();
  readonly #off = new Set<string>();
  #head: Head | undefined;

  /** Undefined in a session from before Pi recorded them. The same object until they change. */
  get head(): Head | undefined {
    this.#head ??= this.#prompt && this.#compose(this.#prompt);
    return this.#head;
  }

  add(entry: SessionEntry): void {
    if (entry.type === "message" && entry.message.role === "system") this.#addPatch(entry.message);
    else if (entry.type !== "custom") return;
    else if (entry.customType === CONCEALED_ENTRY) this.#concealed = readConcealed(entry.data);
    else if (entry.customType === ENTRY.change) {
      const { removed, added } = dataOf(ENTRY.change, entry.data);
      this.#switch(removed, added);
    } else if (entry.customType === ENTRY.held) {
      const { removed, released } = dataOf(ENTRY.held, entry.data);
      this.#switch(removed, released);
    } else return;
    this.#head = undefined;
  }

  #addPatch(patch: Patch): void {
    this.#prompt = { timestamp: 0, sections: sectionsAfter(this.#prompt ? [this.#prompt, patch] : [patch]) };
    this.#content += contentText(patch.content as string);
    for (const { name } of patch.toolsRemoved ?? []) this.#declared.delete(name);
    for (const { name, description, parameters } of patch.toolsAdded ?? [])
      if (name !== ANCHOR_TOOL)
        this.#declared.set(name, valueChars({ name, description, parameters }) + DECLARATION_FRAME_CHARS);
  }

  #switch(off: readonly string[] = [], on: readonly string[] = []): void {
    for (const name of off) this.#off.add(name);
    for (const name of on) this.#off.delete(name);
  }

  #compose(prompt: Patch): Head {
    const sections = sectionsAfter([prompt]);
    const parts = newTable<number>();
    addPromptParts([this.#content, ...Object.values(sections)].join("\n"), (id, chars) =>
      addCount(parts, promptKey(id), chars),
    );
    let onDemandChars = 0;
    for (const [name, chars] of this.#declared) {
      if (this.#concealed.has(name)) onDemandChars += chars;
      else parts[declarationKey(name)] = chars;
    }
    const off = [...this.#off].filter((name) => !this.#declared.has(name));
    const listed = LISTING_SECTIONS.flatMap((name) => listedIn(sections[name] ?? ""));
    const content = { parts, onDemandChars, off, listed };
    return { id: hash("md5", JSON.stringify(content), "base64url"), ...content };
  }
}

function promptKey(id: string): string {
  if (id.startsWith("prompt:")) return partKey("prompt", id.slice("prompt:".length));
  return partKey(id, id.startsWith("skill:") ? "listing" : "");
}
