// What the screen and a tab that a feature registers with it know of each other.
import type { ReactElement } from "react";
import type { KeyAction } from "../../hooks/use-keymap.ts";
import type { Attempt } from "../../hooks/use-outcome.ts";
import type { Line } from "./line.ts";

/** An action, ready for a key. It gives what to tell the user, or closes the screen and runs after that. */
export type Deed = (close: () => void) => Promise<string> | undefined;

/** The frame that every tab draws around its own rows. */
export interface TabFrame {
  readonly title: Line;
  readonly summary: Line;
  /** The window's bar. */
  readonly head: ReactElement;
  readonly headRows: number;
  /** The last row of that, for a tab that is not about the open session. */
  readonly switches: ReactElement;
  /** The keys that work in every tab. */
  readonly keys: (attempt: Attempt) => KeyAction[];
  /** What an action said, if the screen had to close for it. */
  readonly said: string | undefined;
}
