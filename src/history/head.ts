// The head of a request is its prompt and its tools. This follows which of them a branch's requests carry.
import { contentText, type SystemMessage } from "@earendil-works/pi-ai";
import { ANCHOR_TOOL } from "../policy/tool.ts";
import { valueChars } from "./item.ts";

/** About what a format puts around a declaration. */
const DECLARATION_FRAME_CHARS = 30;

/** In characters of no provider's format, so it is only for comparing two heads. */
export interface HeadSize {
  readonly chars: number;
  /** Of declarations that were removed or replaced since the last compaction. Some providers go on counting them. */
  readonly staleChars: number;
}

export class HeadLog {
  /** The prompt's text outside its sections. Undefined in a session from before Pi recorded the head. */
  content: string | undefined;
  readonly sections = new Map<string, string>();
  /** The characters of each declaration that the branch holds, and the tools that requests leave out. */
  readonly declared = new Map<string, number>();
  concealed: ReadonlySet<string> = new Set();
  staleChars = 0;
  #chars: number | undefined;

  get chars(): number {
    if (this.#chars !== undefined) return this.#chars;
    this.#chars = this.content?.length ?? 0;
    for (const text of this.sections.values()) this.#chars += text.length;
    for (const [name, chars] of this.declared) if (!this.concealed.has(name)) this.#chars += chars;
    return this.#chars;
  }

  /** Gives the patch as it is sent. */
  add(patch: SystemMessage): SystemMessage {
    const { toolsAdded, toolsRemoved, sections = {} } = patch;
    this.#chars = undefined;
    this.content = (this.content ?? "") + contentText(patch.content ?? "");
    for (const [name, text] of Object.entries(sections)) {
      if (text === null) this.sections.delete(name);
      else this.sections.set(name, text);
    }
    for (const { name } of [...(toolsRemoved ?? []), ...(toolsAdded ?? [])]) {
      if (!this.concealed.has(name)) this.staleChars += this.declared.get(name) ?? 0;
      this.declared.delete(name);
    }
    for (const { name, description, parameters } of toolsAdded ?? [])
      if (name !== ANCHOR_TOOL)
        this.declared.set(name, valueChars({ name, description, parameters }) + DECLARATION_FRAME_CHARS);
    const isSent = ({ name }: { name: string }): boolean => name !== ANCHOR_TOOL && !this.concealed.has(name);
    return { ...patch, toolsAdded: toolsAdded?.filter(isSent), toolsRemoved: toolsRemoved?.filter(isSent) };
  }

  /** Says whether that changes what is sent. */
  conceal(tools: ReadonlySet<string>): boolean {
    const isChange = !tools.symmetricDifference(this.concealed).isDisjointFrom(this.declared);
    this.concealed = tools;
    this.#chars = undefined;
    return isChange;
  }
}
