import { describeEstimate, dollars, type Estimate, percent } from "../../../src/cost/estimate.ts";
import type { Costs } from "../../../src/features/toolsets/costs.ts";
import { grouped, plural } from "../../../src/util/text.ts";
import type { Field } from "../../common/fields.ts";

type Totals = Omit<Costs, "toolsets">;

/** What the next request costs, the tools' part of that, and how their part splits. */
export function totalFields({ total, request, model, core, extension, coreParts }: Totals): Field[] {
  const describe = ({ tokens, contextShare, price, cachedPrice }: Omit<Estimate, "chars">, note = ""): string =>
    [
      `~${grouped(tokens)} tokens${note}`,
      model && contextShare !== null && `${percent(contextShare)} of the ${windowSize(model.contextWindow)} context`,
      price !== null && `${dollars(price)}${cachedPrice === null ? "" : ` (${dollars(cachedPrice)} cached)`}`,
    ]
      .filter(Boolean)
      .join(" · ");
  const parts = coreParts.map(({ id, chars }) => `${id} ${grouped(chars)}`);
  return [
    ["Request", describe(request, request.estimated ? ", estimated" : ""), { bold: true }],
    ["Its tools", describe(total)],
    ["Extension", `${grouped(extension)} chars`],
    ["Core", `${grouped(core)} chars${parts.length > 1 ? ` (${parts.join(", ")})` : ""}`],
  ];
}

/** What moves that total: masking, what features save, and codemode. */
export function savingFields({ saved, savings, codemode }: Totals): Field[] {
  const tools = plural(saved.tools, "tool");
  const masking = saved.chars > 0 ? `saves ${describeEstimate(saved)} on ${tools}` : `saves nothing yet on ${tools}`;
  return [
    ["Masking", saved.tools > 0 ? masking : "nothing is masked", { tone: saved.chars > 0 ? "success" : "muted" }],
    ...savings.map(
      ({ label, text, amount: { chars, enabled } }): Field => [
        label,
        text,
        { tone: chars === 0 ? "muted" : enabled ? "success" : undefined },
      ],
    ),
    ["Codemode", codemode ? describeCodemode(codemode) : ""],
  ];
}

function describeCodemode({ chars, replacesDeclarations }: NonNullable<Costs["codemode"]>): string {
  const effect = `${chars < 0 ? "saves" : "adds"} ${grouped(Math.abs(chars))} chars in all`;
  return replacesDeclarations ? `lists tools in place of declaring them, and ${effect}` : `${effect}, counted above`;
}

export function windowSize(tokens: number): string {
  if (tokens >= 1e6) return `${Number((tokens / 1e6).toFixed(1))}M`;
  return tokens >= 1000 ? `${Math.round(tokens / 1000)}k` : String(tokens);
}
