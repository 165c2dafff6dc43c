import {
  type Component,
  type Focusable,
  type TuiMouseEvent,
  type TuiMouseEventResult,
  truncateToWidth,
  visibleWidth,
} from "@earendil-works/pi-tui";
import type { ReactElement } from "react";
import { ErrorBoundary } from "../../components/common/error-boundary.tsx";
import { ViewRoot } from "../../components/common/view-root.tsx";
import { createInputBus, type ViewEnvironment, type ViewInput } from "../../hooks/environment.ts";
import { Cloakroom } from "./cloakroom.ts";
import { restoreCursorMarkers } from "./cursor-markers.ts";
import { Offscreen } from "./offscreen.ts";
import { PLAIN_PALETTE } from "./palette.ts";

export interface PanelHost extends Pick<ViewEnvironment, "store" | "palette" | "keysOf" | "close"> {
  readonly height: () => number;
  readonly requestRender: () => void;
  /** Closes the panel and reports why. */
  readonly fail: (error: unknown) => void;
}

/** The pi-tui component that hands an Ink tree's lines to Pi. Nothing that the tree does may throw into Pi. */
export class InkPanel implements Component, Focusable {
  focused = true;
  /** Page keys scroll the panel, not the transcript behind it. */
  readonly capturesViewportInput = true;
  readonly #element: ReactElement;
  readonly #host: PanelHost;
  readonly #screen: Offscreen;
  readonly #cloakroom = new Cloakroom();
  readonly #input = createInputBus();
  #palette: ViewEnvironment["palette"];
  #environment: ViewEnvironment | undefined;
  #lines: readonly string[] | undefined;

  constructor(element: ReactElement, host: PanelHost) {
    this.#element = element;
    this.#host = host;
    this.#palette = host.palette;
    this.#screen = new Offscreen(() => {
      this.#lines = undefined;
      host.requestRender();
    });
  }

  render(width: number): readonly string[] {
    const height = this.#host.height();
    const last = this.#environment;
    if (
      last?.width !== width ||
      last.height !== height ||
      last.focused !== this.focused ||
      last.palette !== this.#palette
    ) {
      const { store, keysOf, close } = this.#host;
      const surface = { live: true, width, height, focused: this.focused, cloakroom: this.#cloakroom };
      this.#environment = { ...surface, store, keysOf, close, palette: this.#palette, input: this.#input };
      this.#lines = undefined;
      this.#guarded(() => this.#draw());
    }
    // Ink and Pi disagree on the width of some scripts, and a line that is too wide ends Pi.
    this.#lines ??= this.#cloakroom
      .redeem(this.#screen.frame)
      .map(restoreCursorMarkers)
      .map((line) => (visibleWidth(line) > width ? truncateToWidth(line, width, "") : line));
    return this.#lines;
  }

  handleInput(data: string): void {
    this.#deliver({ type: "key", data });
  }

  handleMouse({ type, wheelDelta }: TuiMouseEvent): TuiMouseEventResult | undefined {
    if (type !== "wheel") return undefined;
    this.#deliver({ type: "wheel", lines: wheelDelta ?? 0 });
    return { handled: true };
  }

  /** Pi's theme changes in place. A new identity makes every component paint again. */
  invalidate(): void {
    const { palette } = this.#host;
    if (palette === PLAIN_PALETTE) return;
    this.#palette = {
      fg: (color, text) => palette.fg(color, text),
      bg: (color, text) => palette.bg(color, text),
      bold: (text) => palette.bold(text),
      underline: (text) => palette.underline(text),
    };
  }

  dispose(): void {
    this.#screen.dispose();
  }

  #deliver(input: ViewInput): void {
    // A key can arrive before Pi's first render, when nothing listens yet.
    if (!this.#environment) this.render(80);
    this.#guarded(() => {
      this.#input.emit(input);
      // At once, or the next key of a burst would meet stale state.
      this.#draw();
    });
  }

  #draw(): void {
    const environment = this.#environment;
    if (!environment) return;
    const tree = (
      <ViewRoot environment={environment}>
        <ErrorBoundary onError={(error) => this.#fail(error)}>{this.#element}</ErrorBoundary>
      </ViewRoot>
    );
    this.#screen.draw(tree, environment.height);
  }

  #guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#fail(error);
    }
  }

  /** Later, as Pi may be in the middle of rendering us. */
  #fail(error: unknown): void {
    queueMicrotask(() => this.#host.fail(error));
  }
}
