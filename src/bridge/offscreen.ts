import { PassThrough, Writable } from "node:stream";
import { type Instance, render } from "ink";
import type { ReactElement } from "react";
import { CANVAS_COLUMNS } from "./cloakroom.ts";

/** An Ink root that draws into a string. Pi owns the terminal. */
export class Offscreen {
  frame = "";
  readonly #stdout: Writable & { columns: number; rows: number };
  #ink: Instance | undefined;
  #disposed = false;

  constructor(onFrame: () => void) {
    const write = (frame: string, _encoding: string, done: () => void): void => {
      if (!this.#disposed && frame !== this.frame) {
        this.frame = frame;
        onFrame();
      }
      done();
    };
    this.#stdout = Object.assign(new Writable({ decodeStrings: false, write }), { columns: CANVAS_COLUMNS, rows: 24 });
  }

  /** Synchronous: the frame also holds every state change made since the last call. */
  draw(element: ReactElement, rows: number): void {
    if (this.#disposed) return;
    this.#stdout.rows = rows;
    if (this.#ink) {
      this.#ink.rerender(element);
      return;
    }
    this.#ink = render(element, {
      stdout: this.#stdout as NodeJS.WriteStream,
      stderr: new PassThrough().resume() as unknown as NodeJS.WriteStream,
      stdin: new PassThrough() as unknown as NodeJS.ReadStream,
      debug: true,
      interactive: false,
      patchConsole: false,
      exitOnCtrlC: false,
      isScreenReaderEnabled: false,
    });
  }

  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    // We may be inside one of this root's effects, where Yoga cannot take another render.
    queueMicrotask(() => {
      this.#ink?.unmount();
      this.#ink?.cleanup();
    });
  }
}
