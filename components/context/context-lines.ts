import { dollars, percent } from "../../src/cost/estimate.ts";
import type { ContextReport } from "../../src/features/context/report.ts";
import { grouped, plural } from "../../src/util/text.ts";
import type { Field } from "../common/fields.ts";
import { fieldLines } from "../common/fields.ts";
import type { Line } from "../common/line.ts";
import { wrapped } from "../common/line.ts";
import { section } from "../common/sections.ts";

const MOST_LOSSES = 12;
const WIDEST_LABEL = 40;
const NARROW = 76;

export function headingLines(report: ContextReport, width: number): Line[] {
  const { estimated, total } = report;
  const share = total.contextShare === null ? "" : `, ${percent(total.contextShare)} of the window`;
  const text = `${subjectOf(report)}: ${estimated ? "~" : ""}${grouped(total.tokens)} tokens${share}`;
  return wrapped(text, width, { bold: true });
}

function subjectOf({ requests, revised, estimated }: ContextReport): string {
  if (requests === 0) return "The first request, estimated, as none has been sent";
  if (revised) return "The last request, as changed since";
  return estimated ? "The last request, estimated, as the provider gave no count" : "The last request";
}

export const SESSION_HEADING = "This session, as the provider counts it";

export function usageLines(report: ContextReport, width: number): readonly Line[] {
  const { usage } = report;
  const spent: Field = ["Spent", usage.cost > 0 ? dollars(usage.cost) : "nothing, by this model's prices"];
  const fields = report.requests === 0 ? [] : [...totalFields(report), spent, ...lossFields(report)];
  return section(SESSION_HEADING, fieldLines(fields, width));
}

/** The part of that which the screen always shows. Its frame has what was spent. */
export function totalLines(report: ContextReport, width: number): Line[] {
  return report.requests === 0 ? [] : fieldLines(totalFields(report, width < NARROW), width);
}

export function lossLines(report: ContextReport, width: number): Line[] {
  return report.cacheLosses.length === 0 ? [] : fieldLines(lossFields(report), width);
}

/** `keys` holds the key for each step. With none, the step's command stands there. */
export function stepLines({ steps }: ContextReport, width: number, keys: readonly (string | undefined)[] = []): Line[] {
  if (steps.length === 0) return wrapped("No step would lower this session's bill now.", width, { tone: "muted" });
  return fieldLines(
    steps.flatMap(({ command, text, tokens }, at): Field[] => {
      const label = keys[at] ?? `/tbox ${command}`;
      const saving = `${text}: −${grouped(tokens)} tokens a request`;
      // A command that names many skills would push every step's text off the screen.
      if (label.length <= WIDEST_LABEL) return [[label, saving, { tone: "success" }]];
      return [
        ["", saving, { tone: "success" }],
        ["", label, { tone: "muted" }],
      ];
    }),
    width,
  );
}

function totalFields({ usage, cacheShare, cacheLosses }: ContextReport, isShort = false): Field[] {
  const { input, output, cacheRead, cacheWrite } = usage;
  const counts = isShort ? "" : ` (${grouped(cacheRead)} read, ${grouped(cacheWrite)} written)`;
  const lost = cacheLosses.length === 0 ? "never lost" : `lost ${plural(cacheLosses.length, "time")}`;
  const cache = `${percent(cacheShare ?? 0)} of what was sent${counts}, ${lost}`;
  return [
    ["Tokens", `${grouped(input + cacheRead + cacheWrite)} sent, ${grouped(output)} received`],
    ["Cache", cacheRead + cacheWrite > 0 ? cache : "the provider reports none"],
  ];
}

function lossFields({ cacheLosses }: ContextReport): Field[] {
  const latest = cacheLosses.slice(-MOST_LOSSES);
  const lost = latest.map(
    ({ request, tokens, cause }) =>
      `request ${grouped(request)}, ${grouped(tokens)} tokens: ${cause ?? "cause unknown"}`,
  );
  const earlier =
    cacheLosses.length > latest.length
      ? [`${plural(cacheLosses.length - latest.length, "earlier time")}, which --json lists`]
      : [];
  return [...earlier, ...lost].map((text, at) => [at === 0 ? "Cache lost" : "", text, { tone: "warning" }]);
}
