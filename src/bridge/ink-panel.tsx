import type { Component, Focusable, TuiMouseEvent, TuiMouseEventResult } from "@earendil-works/pi-tui";
import { truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import type { DOMElement } from "ink";
import { createRef, type ReactElement } from "react";
import { ErrorBoundary } from "../../components/common/error-boundary.tsx";
import { ViewRoot } from "../../components/common/view-root.tsx";
import type { ViewEnvironment, ViewInput } from "../../hooks/environment.ts";
import { PLAIN_PALETTE } from "../../hooks/palette.ts";
import { Offscreen } from "./offscreen.ts";
import { canvasFor, paintLines, placedLines } from "./paint-lines.ts";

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
  readonly #root = createRef<DOMElement>();
  #environment: ViewEnvironment;
  #recoloured = false;
  #canvas = 1;
  #lines: readonly string[] | undefined;

  constructor(element: ReactElement, host: PanelHost) {
    this.#element = element;
    this.#host = host;
    // Of no size until Pi gives one.
    const surface = { live: true, width: 0, height: 0, focused: true };
    this.#environment = { ...host, ...surface, painters: new WeakMap(), listeners: new Set() };
    this.#screen = new Offscreen(() => {
      this.#lines = undefined;
      host.requestRender();
    });
  }

  render(width: number): readonly string[] {
    const [height, last] = [this.#host.height(), this.#environment];
    if (this.#recoloured || last.width !== width || last.height !== height || last.focused !== this.focused) {
      this.#environment = { ...last, width, height, focused: this.focused };
      this.#recoloured = false;
      this.#guarded(() => this.#draw());
    }
    if (!this.#lines) this.#guarded(() => this.#paint(width));
    return this.#lines ?? [];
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
    this.#environment = { ...this.#environment, palette: Object.create(palette) };
    this.#recoloured = true;
  }

  dispose(): void {
    this.#screen.dispose();
  }

  #deliver(input: ViewInput): void {
    // A key can arrive before Pi's first render, when nothing listens yet.
    if (!this.#root.current) this.render(80);
    this.#guarded(() => {
      for (const listener of [...this.#environment.listeners]) listener(input);
      // At once, or the next key of a burst would meet stale state.
      this.#draw();
    });
  }

  #draw(): void {
    const environment = this.#environment;
    const tree = (
      <ViewRoot environment={environment} ref={this.#root}>
        <ErrorBoundary onError={(error) => this.#fail(error)}>{this.#element}</ErrorBoundary>
      </ViewRoot>
    );
    this.#screen.draw(tree, this.#canvas, environment.height);
  }

  #paint(width: number): void {
    const root = this.#root.current;
    if (!root) return;
    if (this.#canvas < width && canvasFor(root) > this.#canvas) {
      this.#canvas = width;
      this.#draw();
    }
    const lines = paintLines(this.#screen.frame, placedLines(root, this.#environment.painters));
    // Ink and Pi disagree on the width of some scripts, and a line that is too wide ends Pi.
    this.#lines = lines.map((line) => (visibleWidth(line) > width ? truncateToWidth(line, width, "") : line));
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
