import { dollars, percent } from "../../src/cost/estimate.ts";
import type { ContextReport } from "../../src/features/context/report.ts";
import { sum } from "../../src/util/lists.ts";
import { grouped, plural } from "../../src/util/text.ts";
import type { Field } from "../common/fields.ts";
import { fieldLines } from "../common/fields.ts";
import type { Line } from "../common/line.ts";
import { toned, wrapped } from "../common/line.ts";
import { bar } from "../common/meter.ts";
import { section, spaced } from "../common/sections.ts";
import type { Column } from "../common/table.ts";
import { tabulated } from "../common/table.ts";

const MOST_ROWS = 12;
const BAR = 10;
const NAMES: Readonly<Record<string, string>> = {
  declarations: "Tool declarations",
  results: "Tool results",
  calls: "Tool calls",
  thinking: "Thinking",
  images: "Images",
  other: "Not in the session, such as text of other extensions",
  "messages:user": "Your messages",
  "messages:assistant": "The model's messages",
};
const KINDS: Readonly<Record<string, string>> = { prompt: "Prompt", file: "File", skill: "Skill" };

/** All of the report but its steps. */
export function contextLines(report: ContextReport, width: number): Line[] {
  const { estimated, requests, total, parts, results } = report;
  const subject =
    requests === 0
      ? "The first request, estimated, as none has been sent"
      : estimated
        ? "The last request, estimated, as the provider gave no count"
        : "The last request";
  const share = total.contextShare === null ? "" : `, ${percent(total.contextShare)} of the window`;
  const most = Math.max(1, parts[0]?.tokens ?? 0);
  const row = (name: Line, tokens: number, note = ""): Line[] => [
    name,
    [toned("muted", note)],
    [toned("accent", bar(tokens / most, BAR))],
    [grouped(tokens)],
    [toned("muted", percent(tokens / Math.max(1, total.tokens)))],
  ];
  const shown = results.slice(0, MOST_ROWS);
  const rest = results.slice(MOST_ROWS);
  const rows = parts.flatMap(({ id, tokens }) =>
    tokens === 0
      ? []
      : [
          row([nameOf(id)], tokens),
          ...(id === "results"
            ? shown.map(({ tool, calls, tokens }) => row([toned("muted", `  ${tool}`)], tokens, plural(calls, "call")))
            : []),
          ...(id === "results" && rest.length > 0
            ? [row([toned("muted", `  ${plural(rest.length, "other tool")}`)], sum(rest.map(({ tokens }) => tokens)))]
            : []),
        ],
  );
  const columns: Column[] = [
    { grows: true },
    { align: "right", needs: 56 },
    { width: BAR, needs: 44 },
    { align: "right" },
    { width: 5, align: "right" },
  ];
  return spaced([
    [
      ...wrapped(`${subject}: ${estimated ? "~" : ""}${grouped(total.tokens)} tokens${share}`, width, {
        bold: true,
      }),
      ...tabulated(columns, rows, width === Infinity ? width : Math.min(width, 100)),
    ],
    section("This session, as the provider counts it", requests === 0 ? [] : fieldLines(usageFields(report), width)),
  ]);
}

/** `keys` holds the key for each step. With none, the step's command stands there. */
export function stepLines({ steps }: ContextReport, width: number, keys: readonly (string | undefined)[] = []): Line[] {
  if (steps.length === 0) return wrapped("No step would lower this session's bill now.", width, { tone: "muted" });
  return fieldLines(
    steps.map(
      ({ command, text, tokens }, at): Field => [
        keys[at] ?? `/tbox ${command}`,
        `${text}: −${grouped(tokens)} tokens a request`,
        { tone: "success" },
      ],
    ),
    width,
  );
}

function nameOf(id: string): string {
  const [, kind = "", name = ""] = /^(\w+):(.*)$/s.exec(id) ?? [];
  // A file's name tells more than the start of its path.
  return NAMES[id] ?? `${KINDS[kind] ?? kind}: ${kind === "file" ? name.split(/[\\/]/).slice(-2).join("/") : name}`;
}

function usageFields({ usage, cacheShare, cacheLosses }: ContextReport): Field[] {
  const { input, output, cacheRead, cacheWrite, cost } = usage;
  const isReported = cacheRead + cacheWrite > 0;
  const latest = cacheLosses.slice(-MOST_ROWS);
  const lost = latest.map(
    ({ request, tokens, cause }) =>
      `request ${grouped(request)}, ${grouped(tokens)} tokens: ${cause ?? "cause unknown"}`,
  );
  const earlier =
    cacheLosses.length > latest.length
      ? [`${plural(cacheLosses.length - latest.length, "earlier time")}, which --json lists`]
      : [];
  return [
    ["Tokens", `${grouped(input + cacheRead + cacheWrite)} sent, ${grouped(output)} received`],
    [
      "Cache",
      isReported
        ? `${percent(cacheShare ?? 0)} of what was sent (${grouped(cacheRead)} read, ${grouped(cacheWrite)} written)`
        : "the provider reports none",
    ],
    ["Spent", cost > 0 ? dollars(cost) : "nothing, by this model's prices"],
    ...(isReported && lost.length === 0 ? [["Cache lost", "never"] as const] : []),
    ...[...earlier, ...lost].map((text, at): Field => [at === 0 ? "Cache lost" : "", text, { tone: "warning" }]),
  ];
}
