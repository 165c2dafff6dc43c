import type { KeyId } from "@earendil-works/pi-tui";
import { createContext, useContext } from "react";
import type { Cloakroom } from "../src/bridge/cloakroom.ts";
import type { Palette } from "../src/bridge/palette.ts";
import type { SnapshotStore } from "../src/store/snapshot.ts";
import type { Binding } from "./keys.ts";

export type ViewInput =
  { readonly type: "key"; readonly data: string } | { readonly type: "wheel"; readonly lines: number };

export interface InputBus {
  readonly emit: (input: ViewInput) => void;
  readonly subscribe: (listener: (input: ViewInput) => void) => () => void;
}

/** All that a component knows of the world outside its props. */
export interface ViewEnvironment {
  /** False for one-shot text, which has no keys and whose width and height are infinite. */
  readonly live: boolean;
  readonly width: number;
  readonly height: number;
  readonly focused: boolean;
  /** Where `Lines` leaves its text, for a host that puts it back. Nothing may then stand beside it. */
  readonly cloakroom?: Cloakroom;
  readonly palette: Palette;
  readonly store: SnapshotStore;
  /** Raw input. Ink's `useInput` delays Escape and knows nothing of the user's keybindings. */
  readonly input: InputBus;
  readonly keysOf: (binding: Binding) => readonly KeyId[];
  readonly close: () => void;
}

export const EnvironmentContext = createContext<ViewEnvironment | undefined>(undefined);

export function useEnvironment(): ViewEnvironment {
  const environment = useContext(EnvironmentContext);
  if (!environment) throw new Error("A view must be rendered inside ViewRoot.");
  return environment;
}

export function createInputBus(): InputBus {
  const listeners = new Set<(input: ViewInput) => void>();
  return {
    emit: (input) => {
      for (const listener of [...listeners]) listener(input);
    },
    subscribe: (listener) => {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

export function textEnvironment({ store, palette }: Pick<ViewEnvironment, "store" | "palette">): ViewEnvironment {
  const surface = { live: false, width: Infinity, height: Infinity, focused: false };
  return { ...surface, store, palette, input: createInputBus(), keysOf: () => [], close: () => {} };
}
