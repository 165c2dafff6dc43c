import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Needs } from "../pi/session.ts";
import { writeWhole } from "../pi/workarounds/stdout.ts";
import { ENTRY, ownEntry } from "../policy/entries.ts";
import { safeJson, safeText } from "../util/text.ts";
import type { PanelOptions } from "./open-panel.ts";
import { paletteOf } from "./palette.ts";
import type { View } from "./view.ts";

const TRANSCRIPT_MARGINS = 2;

type Level = "info" | "warning" | "error";

export type ReplyTo = (ctx: ExtensionContext, command: string) => Reply;

interface Outlet extends Needs<"store" | "appendEntry"> {
  readonly withholdStaleAnswer: (ctx: ExtensionContext, isData: boolean) => void;
}

/** A command's answer, delivered in the way that Pi's current mode allows. */
export class Reply {
  readonly #outlet: Outlet;
  readonly #ctx: ExtensionContext;
  readonly #command: string;

  constructor(outlet: Outlet, ctx: ExtensionContext, command: string) {
    this.#outlet = outlet;
    this.#ctx = ctx;
    this.#command = command;
  }

  /** A few sentences. Needs no Ink. */
  say(text: string, level: Exclude<Level, "error"> = "info"): Promise<void> {
    return this.#send(safeText(text), level);
  }

  fail(text: string): Promise<void> {
    return this.#send(safeText(text), "error");
  }

  json(data: unknown): Promise<void> {
    return this.#send(safeJson(data), "info", data);
  }

  /** A view as one-shot text, in every mode. */
  async print<Props extends object>(view: View<Props>, props: NoInfer<Props>): Promise<void> {
    const [component, { hangLines, renderText }] = await Promise.all([view(), import("./ink.ts")]);
    const text = renderText(component, props, { store: this.#outlet.store, palette: paletteOf(this.#ctx) });
    await this.#send(
      this.#ctx.mode === "tui" ? hangLines(text, Math.max(20, process.stdout.columns - TRANSCRIPT_MARGINS)) : text,
      "info",
    );
  }

  /** A view as a live panel in the terminal, until it closes; as text elsewhere. */
  async open<Props extends object>(view: View<Props>, props: NoInfer<Props>, options?: PanelOptions): Promise<void> {
    if (this.#ctx.mode !== "tui") return this.print(view, props);
    const [component, { openPanel }] = await Promise.all([view(), import("./ink.ts")]);
    await openPanel(this.#ctx, this.#outlet.store, component, props, options ?? {});
  }

  async #send(text: string, level: Level, data?: unknown): Promise<void> {
    const { mode, ui } = this.#ctx;
    if (mode === "tui" || mode === "rpc") return ui.notify(text, level);
    if (level === "error") process.exitCode = 1;
    if (mode === "print") {
      await writeWhole(level === "error" ? process.stderr : process.stdout, `${text}\n`);
      return this.#outlet.withholdStaleAnswer(this.#ctx, data !== undefined);
    }
    this.#outlet.appendEntry(ownEntry(ENTRY.output, { command: this.#command, level, text, data }));
  }
}
