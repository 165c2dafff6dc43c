import type { ReactElement } from "react";
import { useEnvironment } from "../../../hooks/environment.ts";
import { useSnapshot } from "../../../hooks/use-snapshot.ts";
import { fieldLines } from "../../common/fields.ts";
import { abridged, inset, type Line, wrapped } from "../../common/line.ts";
import { Lines } from "../../common/lines.tsx";
import { Rule } from "../../common/rule.tsx";
import { detailsOf } from "./details.ts";
import type { Row } from "./rows.ts";
import type { Outcome } from "./use-list-actions.ts";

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
  const fields = details
    ? fieldLines(
        [
          ["Rule", details.rule],
          ["Cost", details.cost],
          ["Source", details.source],
        ],
        Infinity,
      )
    : [];
  const prose = outcome
    ? wrapped(outcome.text.replaceAll("\n", " · "), width, { tone: outcome.refused ? "warning" : "success" })
    : abridged(wrapped(details?.description ?? "", width), Math.max(1, room - fields.length), width);
  const gap: Line[] = Array(Math.max(0, room - prose.length - fields.length)).fill([]);
  return (
    <>
      <Rule />
      <Lines lines={inset([...prose, ...gap, ...fields].slice(0, room))} />
    </>
  );
}
