import type { Commands } from "../commands/tables.ts";
import type { Hooks } from "../pi/hooks.ts";

/** All that a feature gives the product. `src/index.ts` lists them. */
export type Feature = Commands & Hooks;
