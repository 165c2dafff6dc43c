// The head of a request is its prompt and its tools. This follows which of them a branch's requests carry.
import { contentText, type SystemMessage, type Tool } from "@earendil-works/pi-ai";
import { ANCHOR_TOOL } from "../policy/tool.ts";
import { sum } from "../util/lists.ts";
import { onceFor } from "../util/once-for.ts";
import { valueChars } from "./item.ts";

/** About what a format puts around a declaration. */
const DECLARATION_FRAME_CHARS = 30;

/** A head at one moment. Its tools are not measured until two heads are compared, which most sessions never need. */
export interface HeadState {
  readonly textChars: number;
  readonly tools: readonly Tool[];
  /** Declarations that were removed or replaced since the last compaction. Some providers go on counting them. */
  readonly staleTools: readonly Tool[];
}

/** In no provider's format, so it is only for comparing. */
export const sizeOf = onceFor(({ name, description, parameters }: Tool) => ({
  chars: valueChars({ name, description, parameters }) + DECLARATION_FRAME_CHARS,
}));

export class HeadLog {
  /** The prompt's text outside its sections. Undefined in a session from before Pi recorded the head. */
  content: string | undefined;
  readonly sections = new Map<string, string>();
  /** Each declaration that the branch holds, and the tools that requests leave out. */
  readonly declared = new Map<string, Tool>();
  concealed: ReadonlySet<string> = new Set();
  #stale: Tool[] = [];
  #state: HeadState | undefined;

  /** The same object until the head changes. */
  get state(): HeadState {
    this.#state ??= {
      textChars: sum([this.content ?? "", ...this.sections.values()].map(({ length }) => length)),
      tools: [...this.declared.values()].filter(({ name }) => !this.concealed.has(name)),
      staleTools: [...this.#stale],
    };
    return this.#state;
  }

  /** After a compaction, no provider is sent the stale declarations. */
  dropStale(): void {
    this.#stale = [];
    this.#state = undefined;
  }

  /** Gives the patch as it is sent. */
  add(patch: SystemMessage): SystemMessage {
    const { toolsAdded, toolsRemoved, sections = {} } = patch;
    this.#state = undefined;
    this.content = (this.content ?? "") + contentText(patch.content ?? "");
    for (const [name, text] of Object.entries(sections)) {
      if (text === null) this.sections.delete(name);
      else this.sections.set(name, text);
    }
    for (const { name } of [...(toolsRemoved ?? []), ...(toolsAdded ?? [])]) {
      const earlier = this.declared.get(name);
      if (earlier && !this.concealed.has(name)) this.#stale.push(earlier);
      this.declared.delete(name);
    }
    for (const tool of toolsAdded ?? []) if (tool.name !== ANCHOR_TOOL) this.declared.set(tool.name, tool);
    const isSent = ({ name }: { name: string }): boolean => name !== ANCHOR_TOOL && !this.concealed.has(name);
    return { ...patch, toolsAdded: toolsAdded?.filter(isSent), toolsRemoved: toolsRemoved?.filter(isSent) };
  }

  /** Says whether that changes what is sent. */
  conceal(tools: ReadonlySet<string>): boolean {
    const isChange = !tools.symmetricDifference(this.concealed).isDisjointFrom(this.declared);
    this.concealed = tools;
    this.#state = undefined;
    return isChange;
  }
}
