import { describeEstimate, dollars, type Estimate, percent } from "../../../src/cost/estimate.ts";
import type { Costs } from "../../../src/features/toolsets/costs.ts";
import { grouped, plural } from "../../../src/util/text.ts";
import type { Field } from "../../common/fields.ts";

type Totals = Omit<Costs, "toolsets">;

/** What the next request costs, the tools' part of that, and how their part splits, in the unit that `sizeOf` gives. */
export function totalFields(totals: Totals, sizeOf: (chars: number) => string): Field[] {
  const { total, request, model, core, extension, coreParts } = totals;
  const describe = (amount: Omit<Estimate, "chars">, note = ""): string =>
    [
      `~${grouped(amount.tokens)} tokens${note}`,
      amount.price !== null &&
        dollars(amount.price) + (amount.cachedPrice === null ? "" : ` (${dollars(amount.cachedPrice)} cached)`),
      model && amount.contextShare !== null && `${percent(amount.contextShare)} of ${windowSize(model.contextWindow)}`,
    ]
      .filter(Boolean)
      .join(" · ");
  const parts = coreParts.map(({ id, chars }) => `${id} ${sizeOf(chars)}`);
  return [
    ["Request", describe(request, request.estimated ? ", estimated" : ""), { bold: true }],
    ["Its tools", describe(total)],
    ["Toolsets", extension > 0 ? sizeOf(extension) : ""],
    ["Core", parts.length > 1 ? parts.join(", ") : sizeOf(core)],
  ];
}

/** What moves that total: the tools that are switched, what features save, and codemode. */
export function savingFields({ saved, savings, codemode }: Totals, sizeOf: (chars: number) => string): Field[] {
  const tools = `${plural(saved.tools, "tool")} off or on demand`;
  const switched = `${tools}, which saves ${saved.chars > 0 ? describeEstimate(saved) : "nothing yet"}`;
  return [
    [
      "Switched",
      saved.tools > 0 ? switched : "no tool is off or on demand",
      { tone: saved.chars > 0 ? "success" : "muted" },
    ],
    ...savings.map(
      ({ label, text, amount: { chars, enabled } }): Field => [
        label,
        text,
        { tone: chars === 0 ? "muted" : enabled ? "success" : undefined },
      ],
    ),
    ["Codemode", codemode ? describeCodemode(codemode, sizeOf) : ""],
  ];
}

function describeCodemode(codemode: NonNullable<Costs["codemode"]>, sizeOf: (chars: number) => string): string {
  const { chars, replacesDeclarations } = codemode;
  const effect = `${chars < 0 ? "saves" : "adds"} ${sizeOf(Math.abs(chars))} in all`;
  return replacesDeclarations ? `lists tools in place of declaring them, and ${effect}` : `${effect}, counted above`;
}

export function windowSize(tokens: number): string {
  if (tokens >= 1e6) return `${Number((tokens / 1e6).toFixed(1))}M`;
  return tokens >= 1000 ? `${Math.round(tokens / 1000)}k` : String(tokens);
}
