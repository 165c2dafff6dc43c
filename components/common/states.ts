import type { ThemeColor } from "@earendil-works/pi-coding-agent";
import type { ToolState } from "../../src/policy/drift.ts";
import type { ToolsetState } from "../../src/policy/toolset.ts";
import { type Line, toned } from "./line.ts";

/** Glyph and word differ as well as the colour, so a state reads the same with no colour. */
export interface StateLook {
  readonly glyph: string;
  readonly word: string;
  readonly tone: ThemeColor;
}

const ON: StateLook = { glyph: "●", word: "on", tone: "success" };
const OFF: StateLook = { glyph: "○", word: "off", tone: "dim" };
const ON_DEMAND: StateLook = { glyph: "◇", word: "on demand", tone: "accent" };

export const TOOL_LOOKS: Readonly<Record<ToolState, StateLook>> = {
  active: ON,
  off: OFF,
  "on-demand": ON_DEMAND,
  borrowed: { glyph: "◆", word: "borrowed", tone: "accent" },
  scripts: { glyph: "·", word: "scripts", tone: "muted" },
  dormant: { glyph: "·", word: "dormant", tone: "dim" },
  missing: { glyph: "!", word: "missing", tone: "warning" },
  excluded: { glyph: "×", word: "excluded", tone: "dim" },
};

/** A name after its state's glyph. */
export function marked({ glyph, tone }: StateLook, name: string): Line {
  return [toned(tone, glyph), ` ${name}`];
}

interface ToolsetStanding {
  readonly state: ToolsetState | "mixed";
  readonly effective?: ToolsetState | "mixed";
  readonly partial?: boolean;
}

export function toolsetLook({ state, effective = state, partial }: ToolsetStanding): StateLook {
  if (effective === "auto") return ON_DEMAND;
  // A toolset that is off is partial while its stand-ins for built-ins stay on.
  if (effective === "off" && !(state === "off" && partial)) return OFF;
  return partial || state === "mixed" ? { glyph: "◐", word: "partly on", tone: "warning" } : ON;
}
