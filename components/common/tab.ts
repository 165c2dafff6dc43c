// What the screen and a tab that a feature registers with it know of each other.
import type { ReactElement } from "react";
import type { Binding } from "../../hooks/keys.ts";
import type { KeyAction } from "../../hooks/use-keymap.ts";
import type { Attempt } from "../../hooks/use-outcome.ts";
import type { Line } from "./line.ts";

/** An action, ready for a key. It gives what to tell the user, or closes the screen and runs after that. */
export type Deed = (close: () => void) => Promise<string> | undefined;

/** What some keys do. */
export type GuideRow = readonly [string, ...Binding[]];

/** The frame that every tab draws around its own rows. */
export interface TabFrame {
  readonly title: Line;
  readonly summary: Line;
  /** The window's bar. */
  readonly head: ReactElement;
  readonly headRows: number;
  /** The last row of that, for a tab that is not about the open session. */
  readonly switches: ReactElement;
  /** The keys that work in every tab. With a `guide`, the one for help shows that in place of the Tools tab's. */
  readonly keys: (attempt: Attempt, guide?: readonly GuideRow[]) => KeyAction[];
  /** What an action said, if the screen had to close for it. */
  readonly said: string | undefined;
}
