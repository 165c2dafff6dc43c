import { useState } from "react";
import { useEnvironment } from "../../../hooks/environment.ts";
import { useBackground } from "../../../hooks/use-background.ts";
import { useSnapshot } from "../../../hooks/use-selector.ts";
import type { BestStep, ScreenIntents } from "../../../src/features/toolsets/screen/props.ts";
import { plural } from "../../../src/util/text.ts";
import { type Line, toned, wrapped } from "../../common/line.ts";
import { useReportWidth } from "../../common/scroll-panel.tsx";
import { SCREEN_KEYS } from "./keys.ts";

/** The step that would save most, and its lines of the head. `isAdvised` where a warning says how to cut tools or skills. */
export function useBestStep(
  find: ScreenIntents["bestStep"] | undefined,
  isAdvised: boolean,
): { step: BestStep | undefined; lines: Line[] } {
  const { keysOf } = useEnvironment();
  const width = useReportWidth();
  const step = useBackground(find, useSnapshot()) ?? undefined;
  const isShown = step !== undefined && !(isAdvised && step.cuts);
  // The line stays once it is there, so that the rows do not jump as they are switched.
  const [wasShown, setWasShown] = useState(false);
  if (isShown && !wasShown) setWasShown(true);
  if (!step) return { step, lines: wasShown ? [[toned("muted", "No step would lower this session's bill now.")]] : [] };
  if (!isShown && !wasShown) return { step, lines: [] };

  const [key = `/tbox ${step.command}`] = keysOf(SCREEN_KEYS.bestStep);
  const text = `Best step (${key}): ${step.text}, −${plural(step.tokens, "token")}`;
  const whole = `${text} a request`;
  return {
    step,
    lines: wrapped(text.length <= width && whole.length > width ? text : whole, width, { tone: "success" }),
  };
}
