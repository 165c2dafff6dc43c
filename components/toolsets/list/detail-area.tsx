import { Box } from "ink";
import type { ReactElement } from "react";
import { useEnvironment } from "../../../hooks/environment.ts";
import type { Outcome } from "../../../hooks/use-outcome.ts";
import { useSnapshot } from "../../../hooks/use-selector.ts";
import { type Field, fieldLines } from "../../common/fields.ts";
import { abridged, wrapped } from "../../common/line.ts";
import { Lines } from "../../common/lines.tsx";
import { Rule } from "../../common/rule.tsx";
import { detailsOf } from "./details.ts";
import type { Row } from "./rows.ts";

interface DetailAreaProps {
  readonly row: Row | undefined;
  /** Takes the description's place, and as much more as it needs. */
  readonly outcome: Outcome | undefined;
  /** Rows in all, its rule included. */
  readonly height: number;
}

export function DetailArea({ row, outcome, height }: DetailAreaProps): ReactElement {
  const snapshot = useSnapshot();
  const width = useEnvironment().width - 2;
  const room = height - 1;
  const details = row && detailsOf(snapshot, row);
  const labelled: Field[] = [
    ["Rule", details?.rule],
    ["Cost", details?.cost],
    ["Source", details?.source],
  ];
  const fields = fieldLines(labelled, Infinity);
  const prose = outcome
    ? wrapped(outcome.text.replaceAll("\n", " · "), width, { tone: outcome.tone })
    : abridged(wrapped(details?.description ?? "", width), Math.max(1, room - fields.length), width);
  return (
    <>
      <Rule />
      <Box flexDirection="column" justifyContent="space-between" height={room} paddingLeft={1} overflowY="hidden">
        <Lines lines={prose} />
        <Lines lines={fields} />
      </Box>
    </>
  );
}
