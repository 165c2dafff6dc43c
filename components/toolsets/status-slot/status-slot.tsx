import type { ThemeColor } from "@earendil-works/pi-coding-agent";
import type { ReactElement } from "react";
import { useEnvironment } from "../../../hooks/environment.ts";
import { PLAIN_PALETTE } from "../../../hooks/palette.ts";
import { useSelector } from "../../../hooks/use-selector.ts";
import { percent } from "../../../src/cost/estimate.ts";
import { type Slot, selectSlot } from "../../../src/features/toolsets/slot.ts";
import { plural } from "../../../src/util/text.ts";
import { clipped, type Line, toned } from "../../common/line.ts";
import { Lines } from "../../common/lines.tsx";

const WIDEST_UNIT = 60;

/** The glyph's shape gives the state, and its colour gives drift. With no colour, the text says so. */
export function StatusSlot(): ReactElement {
  const { palette } = useEnvironment();
  const slot = useSelector(selectSlot);
  const { glyph, tone, text } = lookOf(slot);
  const { share } = slot;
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
          toned("warning", share ? ` · ${share.of.join(" and ")} ${percent(share.fraction)} of the window` : ""),
          note,
        ],
      ]}
    />
  );
}

function lookOf(slot: Slot): { glyph: string; tone: ThemeColor; text: Line } {
  const { focus, profile, masked, onDemand, borrowed, skills } = slot;
  if (slot.isSubagent) return { glyph: "○", tone: "warning", text: ["tbox subagent"] };
  if (focus?.tools === 0) return { glyph: "●", tone: "error", text: ["focus:∅"] };
  if (focus) {
    return {
      glyph: "●",
      tone: "success",
      text: ["focus:", ...clipped([focus.unit], WIDEST_UNIT), ` (${focus.tools})`],
    };
  }
  const counts = [
    masked > 0 && `${masked} masked`,
    onDemand > 0 && `${onDemand} on demand`,
    borrowed > 0 && `${borrowed} borrowed`,
    skills.off > 0 && `${plural(skills.off, "skill")} off`,
    skills.auto > 0 && `${plural(skills.auto, "skill")} on demand`,
  ].filter(Boolean);
  if (profile) {
    const name = ["profile:", ...clipped([profile.name], WIDEST_UNIT), profile.modified ? " (modified)" : ""];
    const warning = toned("warning", slot.mayWrite ? " · not read-only" : "");
    return { glyph: "●", tone: "accent", text: [...name, warning, ...counts.map((count) => ` · ${count}`)] };
  }
  if (counts.length === 0) return { glyph: "○", tone: "dim", text: ["tbox"] };
  return {
    glyph: "●",
    tone: "accent",
    text: [`tbox ${counts.join(" · ")}`],
  };
}
