import type { ThemeColor } from "@earendil-works/pi-coding-agent";
import type { Slot } from "../../../src/features/toolsets/slot.ts";
import { clipped, type Line, toned } from "../../common/line.ts";

const WIDEST_UNIT = 60;

/** The glyph's shape gives the state, and its colour gives drift. With no colour, the text says so. */
export function slotLine(slot: Slot, coloured: boolean): Line {
  const { glyph, tone, text } = lookOf(slot);
  const glyphTone = slot.drift && tone !== "error" ? "warning" : tone;
  return [toned(glyphTone, glyph), " ", ...text, slot.drift && !coloured ? " (drift)" : ""];
}

function lookOf({ focus, masked, onDemand, borrowed }: Slot): { glyph: string; tone: ThemeColor; text: Line } {
  if (focus?.tools === 0) return { glyph: "●", tone: "error", text: ["focus:∅"] };
  if (focus) {
    return {
      glyph: "●",
      tone: "success",
      text: ["focus:", ...clipped([focus.unit], WIDEST_UNIT), ` (${focus.tools})`],
    };
  }
  const counts = Object.entries({ masked, "on demand": onDemand, borrowed }).filter(([, count]) => count > 0);
  if (counts.length === 0) return { glyph: "○", tone: "dim", text: ["tbox"] };
  return {
    glyph: "●",
    tone: "accent",
    text: [`tbox ${counts.map(([word, count]) => `${count} ${word}`).join(" · ")}`],
  };
}
