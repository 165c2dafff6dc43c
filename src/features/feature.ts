import type { Controls } from "../commands/controls.ts";
import type { Commands } from "../commands/tables.ts";
import type { Hooks } from "../pi/hooks.ts";

// What a feature is written with.
export { lazyView } from "../bridge/view.ts";
export * from "../commands/command.ts";
export type * from "../commands/controls.ts";
export type { Needs, Session } from "../pi/session.ts";

/** All that a feature gives the product. `src/index.ts` lists them. */
export type Feature = Commands & Controls & Hooks;
