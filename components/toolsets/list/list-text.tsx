import type { ReactElement } from "react";
import { type TokensOf, useTokens } from "../../../hooks/use-tokens.ts";
import type { ListFilter, Listing } from "../../../src/features/toolsets/listing.ts";
import { totalChars } from "../../../src/store/summaries.ts";
import { sum } from "../../../src/util/lists.ts";
import { grouped, plural } from "../../../src/util/text.ts";
import type { Line } from "../../common/line.ts";
import { toned } from "../../common/line.ts";
import { Lines } from "../../common/lines.tsx";
import { Panel } from "../../common/panel.tsx";
import { marked } from "../../common/states.ts";
import type { Column } from "../../common/table.ts";
import { tabulated } from "../../common/table.ts";
import { warningLines } from "../../common/warnings.ts";
import { countOf, opened, promptSectionsOf, type Row, rowsIn, sectionsOf, stateCell } from "./rows.ts";

export interface ListTextProps {
  readonly listing: Listing;
  readonly flat: boolean;
  readonly filter: ListFilter;
}

const COLUMNS: readonly Column[] = [
  { grows: true },
  { width: 9 },
  { width: 7, align: "right" },
  { width: 7, align: "right" },
];

/** Every tool under its toolset's whole id, outside the terminal. */
export function ListText({ listing, flat, filter }: ListTextProps): ReactElement {
  const tokensOf = useTokens();
  const sections = sectionsOf(listing);
  const rows = [...sections, ...promptSectionsOf(listing)].flatMap((section) =>
    flat ? rowsIn(section) : opened(section),
  );
  const active = sum(sections.map((section) => section.active));
  const registered = sum(sections.map((section) => section.registered));
  const summary = `${grouped(active)}/${grouped(registered)} on · ${plural(tokensOf(totalChars(sections)), "token")} a request`;
  const lines =
    rows.length > 0
      ? tabulated(
          COLUMNS,
          rows.map((row) => cellsOf(row, tokensOf)),
          Infinity,
        )
      : [[toned("muted", `No ${filter ? `${filter} ` : ""}tools.`)]];
  return (
    <Panel title={filter ? `Tools, ${filter}` : "Tools"} summary={[toned("muted", summary)]} hints={[]}>
      <Lines lines={[...warningLines(listing.warnings, Infinity), ...lines]} />
    </Panel>
  );
}

function cellsOf(row: Row, tokensOf: TokensOf): Line[] {
  const { section, open } = row;
  const indent = (section ?? row).kind === "server" ? "  " : "";
  const name = marked(row.look, row.name);
  if (section) {
    const placed = open ? [`${indent}  `, ...name] : [...name, toned("dim", `  ${section.name}`)];
    return [placed, stateCell(row), [], [toned("muted", grouped(tokensOf(row.fullChars)))]];
  }
  const note = row.note ?? (row.toolset?.scriptOnly ? "reachable from scripts" : "");
  const noted = [indent, ...name, toned("dim", note && `  ${note}`)];
  return [
    noted,
    stateCell(row),
    [toned("muted", row.kind === "file" ? "" : countOf(row))],
    [grouped(tokensOf(row.chars))],
  ];
}
