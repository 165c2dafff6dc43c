import { highlighted } from "../../hooks/use-fuzzy.ts";
import type { Preview, ProfileReport, ProfileSummary } from "../../src/features/profiles/report.ts";
import { excerpt, grouped, listed, oneLine } from "../../src/util/text.ts";
import type { Field } from "../common/fields.ts";
import type { Line } from "../common/line.ts";
import { toned, widest, widthOf } from "../common/line.ts";
import type { Column } from "../common/table.ts";

/** A profile, or with no `name` the row for having none. */
export interface Row {
  readonly name: string | undefined;
  readonly label: string;
  readonly note: string;
  readonly isActive: boolean;
  readonly tags: readonly string[];
  readonly preview: Preview | null;
  readonly profile?: ProfileSummary;
}

export function rowsOf({ profiles, active, off }: ProfileReport): Row[] {
  const rows = profiles.map(
    (profile): Row => ({
      name: profile.name,
      label: oneLine(profile.name),
      note: excerpt(profile.description, 200),
      isActive: profile.active,
      tags: [
        profile.active && active?.modified ? "modified" : "",
        profile.default ? "default" : "",
        profile.source,
      ].filter(Boolean),
      preview: profile.preview,
      profile,
    }),
  );
  return [...rows, { name: undefined, label: "off", note: "No profile", isActive: !active, tags: [], preview: off }];
}

/** Name, description, tags, tokens a request, and the change from now. */
export function cellsOf({ label, note, isActive, tags, preview }: Row, query = "", selected = false): Line[] {
  const glyph = !preview ? toned("error", "✗") : isActive ? toned("success", "●") : toned("dim", "○");
  const growth = preview?.tokenGrowth ?? 0;
  return [
    [glyph, " ", ...highlighted(label, query, { bold: selected })],
    [preview ? toned("muted", note) : toned("error", "refused")],
    [toned("dim", tags.join(", "))],
    [preview ? grouped(preview.tokens) : ""],
    [
      toned(
        growth < 0 ? "success" : "warning",
        growth === 0 ? "" : `${growth < 0 ? "−" : "+"}${grouped(Math.abs(growth))}`,
      ),
    ],
  ];
}

/** Sized for all rows, so that nothing shifts as they scroll. */
export function columnsFor(rows: readonly Row[], width: number): Column[] {
  const cells = rows.map((row) => cellsOf(row));
  const widthAt = (index: number): number => widest(cells, (row) => widthOf(row[index] ?? []));
  const isRoomy = width >= 60;
  return [
    isRoomy ? { width: Math.min(widthAt(0), Math.floor(width / 3)) } : { grows: true },
    { grows: isRoomy, hidden: !isRoomy },
    { width: widthAt(2), needs: 72 },
    { width: widthAt(3), align: "right" },
    { width: widthAt(4), align: "right" },
  ];
}

/** What switching to a row would do. */
export function fieldsOfRow({ preview, profile }: Row): Field[] {
  if (!preview)
    return profile?.problems.map((problem, at): Field => [at === 0 ? "Refused" : "", problem, { tone: "error" }]) ?? [];
  const { on, auto, off } = preview.changes;
  return [
    ["Changes", on.length + auto.length + off.length === 0 ? "nothing" : ""],
    ["Off", listed(off)],
    ["On demand", listed(auto)],
    ["On", listed(on)],
    ["Missing", listed(profile?.missing ?? []), { tone: "warning" }],
    ["Models", listed(profile?.models ?? [])],
    ["Re-bills", preview.rebilledTokens > 0 ? `about ${grouped(preview.rebilledTokens)} tokens, once` : ""],
  ];
}
