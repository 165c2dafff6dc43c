// What the inspector says that a row costs, whatever its kind.
import { describeEstimate, estimate, tokensIn } from "../../../src/cost/estimate.ts";
import type { Spending } from "../../../src/features/toolsets/screen/spending.ts";
import type { Snapshot } from "../../../src/store/snapshot.ts";
import { grouped, plural } from "../../../src/util/text.ts";
import type { Field } from "../../common/fields.ts";
import type { Row } from "../list/rows.ts";
import { describeSpent } from "./spent.ts";

export function costFields(snapshot: Snapshot, row: Row, spending: Spending | undefined): Field[] {
  const tariff = snapshot.tariff();
  const now = row.chars;
  // The whole of pi-mcp-adapter includes its servers, which have rows of their own.
  const whenOn = row.toolset?.servers ? now : row.fullChars;
  const parts = [
    now > 0 ? `${describeEstimate(estimate(now, tariff))}, ${grouped(now)} chars` : "nothing now",
    whenOn > now && `${plural(tokensIn(whenOn, tariff), "token")} when on`,
  ];
  return [
    ["Cost", parts.filter(Boolean).join("; ")],
    ["Spent", describeSpent(row, spending)],
  ];
}
