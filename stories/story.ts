import type { ReactElement } from "react";
import type { Snapshot } from "../src/store/snapshot.ts";
import { Refusal } from "../src/util/refusal.ts";

/** One view in one state. Each `<feature>/*.stories.tsx` exports `stories`, for the tests, gallery and pictures. */
export interface Story {
  readonly name: string;
  readonly element: ReactElement;
  /** The store's state. The default is `sampleSnapshot()`. */
  readonly snapshot?: Snapshot;
  /** Raw input that leads to the state, such as `["web", KEY.down]`. */
  readonly keys?: readonly string[];
  /** Show it as one-shot text, as print and RPC mode do. */
  readonly text?: boolean;
}

export const KEY = {
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  home: "\x1b[H",
  end: "\x1b[F",
  pageUp: "\x1b[5~",
  pageDown: "\x1b[6~",
  enter: "\r",
  escape: "\x1b",
  tab: "\t",
  backspace: "\x7f",
} as const;

export function refuse(): never {
  throw new Refusal("A story changes nothing.");
}

export function ctrl(letter: string): string {
  return String.fromCharCode(letter.charCodeAt(0) - 96);
}
