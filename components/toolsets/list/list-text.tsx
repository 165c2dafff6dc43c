import type { ReactElement } from "react";
import type { ListFilter, Listing } from "../../../src/features/toolsets/listing.ts";
import { totalChars } from "../../../src/store/summaries.ts";
import { grouped } from "../../../src/util/text.ts";
import type { Line } from "../../common/line.ts";
import { toned } from "../../common/line.ts";
import { Lines } from "../../common/lines.tsx";
import { Panel } from "../../common/panel.tsx";
import { marked, TOOL_LOOKS } from "../../common/states.ts";
import type { Column } from "../../common/table.ts";
import { tabulated } from "../../common/table.ts";
import { warningLines } from "../../common/warnings.ts";
import type { Row } from "./rows.ts";
import { activeChars, emptyNote, searchableRows, sectionLook, sectionsOf, withOpenSections } from "./rows.ts";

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
  const sections = sectionsOf(listing);
  const rows = withOpenSections(searchableRows(sections, flat), () => true);
  const tools = sections.flatMap((section) => section.tools);
  const active = tools.filter((tool) => tool.active);
  const summary = `${grouped(active.length)}/${grouped(tools.length)} active · ${grouped(totalChars(active))} chars`;
  const lines =
    rows.length > 0
      ? tabulated(COLUMNS, rows.map(cellsOf), Infinity)
      : [[toned("muted", `No ${filter ? `${filter} ` : ""}tools.`)]];
  return (
    <Panel title={filter ? `Tools, ${filter}` : "Tools"} summary={[toned("muted", summary)]} hints={[]}>
      <Lines lines={[...warningLines(listing.warnings, Infinity), ...lines]} />
    </Panel>
  );
}

function cellsOf({ section, tool, open }: Row): Line[] {
  const look = tool ? TOOL_LOOKS[tool.state] : sectionLook(section);
  const [indent, state] = [section.server ? "  " : "", [toned(look.tone, look.word)]];
  if (tool) {
    const name = [open ? `${indent}  ` : "", ...marked(look, tool.name), toned("dim", open ? "" : `  ${section.name}`)];
    return [name, state, [], [toned("muted", grouped(tool.chars))]];
  }
  const note = emptyNote(section) || (section.toolset?.scriptOnly ? "reachable from scripts" : "");
  const active = section.tools.filter((each) => each.active).length;
  return [
    [indent, ...marked(look, section.name), toned("dim", note && `  ${note}`)],
    state,
    [toned("muted", `${active}/${section.tools.length}`)],
    [grouped(activeChars(section))],
  ];
}
