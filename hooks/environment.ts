import type { KeyId } from "@earendil-works/pi-tui";
import type { DOMElement } from "ink";
import { createContext, useContext } from "react";
import type { SnapshotStore } from "../src/store/snapshot.ts";
import type { Binding } from "./keys.ts";
import type { Palette } from "./palette.ts";

export type ViewInput =
  { readonly type: "key"; readonly data: string } | { readonly type: "wheel"; readonly lines: number };

/** All that a component knows of the world outside its props. */
export interface ViewEnvironment {
  /** False for one-shot text, which has no keys and whose width and height are infinite. */
  readonly live: boolean;
  readonly width: number;
  readonly height: number;
  readonly focused: boolean;
  /** How to paint each box that `Lines` left empty, once its width is known. */
  readonly painters: WeakMap<DOMElement, (width: number) => string[]>;
  readonly palette: Palette;
  readonly store: SnapshotStore;
  /** Hear raw input. Ink's `useInput` delays Escape and knows nothing of the user's keybindings. */
  readonly listeners: Set<(input: ViewInput) => void>;
  readonly keysOf: (binding: Binding) => readonly KeyId[];
  readonly close: () => void;
}

export const EnvironmentContext = createContext<ViewEnvironment | undefined>(undefined);

export function useEnvironment(): ViewEnvironment {
  const environment = useContext(EnvironmentContext);
  if (!environment) throw new Error("A view must be rendered inside ViewRoot.");
  return environment;
}
