import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { listedInstead } from "../cost/codemode.ts";
import { offeredTools } from "../store/metering.ts";
import { describeTooManyTools } from "../store/warnings.ts";
import { warn } from "./notices.ts";
import { listsOnly } from "./request/shorten-request.ts";
import type { Runtime } from "./runtime.ts";

/** Warns as a request goes out with more tools than its provider may take, and not again until there have been fewer. */
export function createToolCountWarning({ pi, store }: Runtime): (ctx: ExtensionContext) => void {
  let last: { active: ReadonlySet<string>; api: string | undefined; isTold: boolean } | undefined;
  return (ctx) => {
    const [snapshot, api] = [store.getState(), ctx.model?.api];
    if (last?.active === snapshot.active && last.api === api) return;
    const declared = (): number => {
      const isListed = listedInstead(snapshot.catalog, snapshot.active, listsOnly(pi));
      return offeredTools(snapshot).filter((name) => !isListed(name)).length;
    };
    const warning = describeTooManyTools(snapshot, api, declared);
    if (warning && !last?.isTold) warn(ctx, [warning], "/tbox status");
    last = { active: snapshot.active, api, isTold: warning !== "" };
  };
}
