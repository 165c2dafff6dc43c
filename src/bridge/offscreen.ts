import { PassThrough, Writable } from "node:stream";
import { type Instance, render } from "ink";
import type { ReactElement } from "react";

/** An Ink root that draws into a string. Pi owns the terminal. */
export class Offscreen {
  frame = "";
  readonly #stdout: Writable & { columns: number; rows: number };
  #ink: Instance | undefined;
  #disposed = false;

  constructor(onFrame: () => void) {
    const write = (frame: string, _encoding: string, done: () => void): void => {
      this.frame = frame;
      // Also when it is the same: what `Lines` holds is not in it.
      if (!this.#disposed) onFrame();
      done();
    };
    this.#stdout = Object.assign(new Writable({ decodeStrings: false, write }), { columns: 80, rows: 24 });
  }

  /** Synchronous: the frame also holds every state change made since the last call. */
  draw(element: ReactElement, columns: number, rows: number): void {
    if (this.#disposed) return;
    Object.assign(this.#stdout, { columns, rows });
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
