import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { listedInstead } from "../cost/codemode.ts";
import { offeredTools } from "../store/metering.ts";
import { describeTooManyTools } from "../store/warnings.ts";
import { warn } from "./notices.ts";
import { listsOnly } from "./request/shorten-request.ts";
import type { Runtime } from "./runtime.ts";

/** Warns as a run starts with more tools than its provider may take, and not again until there have been fewer. */
export function createToolCountWarning({ pi, store }: Runtime): (event: unknown, ctx: ExtensionContext) => void {
  let isTold = false;
  return (_event, ctx) => {
    const snapshot = store.getState();
    const declared = (): number => {
      const isListed = listedInstead(snapshot.catalog, snapshot.active, listsOnly(pi));
      return offeredTools(snapshot).filter((name) => !isListed(name)).length;
    };
    const warning = describeTooManyTools(snapshot, ctx.model?.api, declared);
    if (warning && !isTold) warn(ctx, [warning], "/tbox status");
    isTold = warning !== "";
  };
}
