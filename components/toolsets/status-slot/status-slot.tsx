import type { ThemeColor } from "@earendil-works/pi-coding-agent";
import type { ReactElement } from "react";
import { useEnvironment } from "../../../hooks/environment.ts";
import { PLAIN_PALETTE } from "../../../hooks/palette.ts";
import { useSelector } from "../../../hooks/use-selector.ts";
import { percent } from "../../../src/cost/estimate.ts";
import { type Slot, selectSlot } from "../../../src/features/toolsets/slot.ts";
import { clipped, type Line, toned } from "../../common/line.ts";
import { Lines } from "../../common/lines.tsx";

const WIDEST_UNIT = 60;

/** The glyph's shape gives the state, and its colour gives drift. With no colour, the text says so. */
export function StatusSlot(): ReactElement {
  const { palette } = useEnvironment();
  const slot = useSelector(selectSlot);
  const { glyph, tone, text } = lookOf(slot);
  const glyphTone = slot.drift && tone !== "error" ? "warning" : tone;
  const note = slot.drift && palette === PLAIN_PALETTE ? " (drift)" : "";
  return (
    <Lines
      lines={[
        [
          toned(glyphTone, glyph),
          " ",
          ...text,
          ...slot.notes.map((each) => ` · ${each}`),
          toned("warning", slot.share === undefined ? "" : ` · tools ${percent(slot.share)} of the window`),
          note,
        ],
      ]}
    />
  );
}

function lookOf(slot: Slot): { glyph: string; tone: ThemeColor; text: Line } {
  const { focus, profile, masked, onDemand, borrowed } = slot;
  if (slot.isSubagent) return { glyph: "○", tone: "warning", text: ["tbox subagent"] };
  if (focus?.tools === 0) return { glyph: "●", tone: "error", text: ["focus:∅"] };
  if (focus) {
    return {
      glyph: "●",
      tone: "success",
      text: ["focus:", ...clipped([focus.unit], WIDEST_UNIT), ` (${focus.tools})`],
    };
  }
  const counts = Object.entries({ masked, "on demand": onDemand, borrowed }).filter(([, count]) => count > 0);
  if (profile) {
    const name = ["profile:", ...clipped([profile.name], WIDEST_UNIT), profile.modified ? " (modified)" : ""];
    return { glyph: "●", tone: "accent", text: [...name, ...counts.map(([word, count]) => ` · ${count} ${word}`)] };
  }
  if (counts.length === 0) return { glyph: "○", tone: "dim", text: ["tbox"] };
  return {
    glyph: "●",
    tone: "accent",
    text: [`tbox ${counts.map(([word, count]) => `${count} ${word}`).join(" · ")}`],
  };
}
