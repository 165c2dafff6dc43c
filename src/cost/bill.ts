import type { Usage } from "@earendil-works/pi-ai";
import { type Tariff, weightOf } from "./tariff.ts";

/** Money, and the same in tokens at the plain input price, which also holds for a model that has no prices. */
export interface Bill {
  dollars: number;
  weight: number;
}

export function recordedBill(usage: Usage | undefined, tariff: Tariff): Bill {
  return { dollars: usage?.cost?.total ?? 0, weight: usage ? weightOf(usage, tariff) : 0 };
}

export function addTo(bill: Bill, { dollars, weight }: Bill, times = 1): void {
  bill.dollars += dollars * times;
  bill.weight += weight * times;
}
