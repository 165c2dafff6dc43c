import { Box, type BoxProps, type DOMElement } from "ink";
import type { ReactElement } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { clipped, fitted, type Line, paint, widest, widthOf } from "./line.ts";

interface LinesProps extends Pick<BoxProps, "marginLeft"> {
  /** A function takes all the width that there is, and is told it. It gets one row unless `height` says more. */
  readonly lines: readonly Line[] | ((width: number) => readonly Line[]);
  readonly height?: number;
  /** The index of the line that gets the selection's background. */
  readonly selected?: number;
}

/**
 * Text that is fast in any `Box`. Ink takes each cell of a `Text` apart at every key, and drops Pi's cursor markers.
 * So Ink only places an empty box, and the bridge paints the lines into it, each cut to the box's width.
 */
export function Lines({ lines, height, selected, ...margin }: LinesProps): ReactElement {
  const { palette, painters, width: limit } = useEnvironment();
  const content = typeof lines === "function" && limit === Infinity ? lines(limit) : lines;
  const fills = typeof content === "function";
  const rows = height ?? (fills ? 1 : content.length);
  const painter = (width: number): string[] =>
    (fills ? content(width) : content).slice(0, rows).map((line, index) => {
      if (index === selected) return palette.bg("selectedBg", paint(fitted(line, width), palette));
      return paint(limit === Infinity ? line : clipped(line, width), palette);
    });
  const register = (box: DOMElement | null): void => void (box && painters.set(box, painter));
  const flex = fills ? { flexGrow: 1, minWidth: 1 } : {};
  return (
    <Box ref={register} minHeight={rows} maxHeight={rows} {...flex} {...margin}>
      {!fills && <Box width={widest(content, widthOf)} />}
    </Box>
  );
}
