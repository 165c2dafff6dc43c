import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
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
    const warning = describeTooManyTools(snapshot, () => ({ model: ctx.model, listsOnly: listsOnly(pi) }));
    if (warning && !last?.isTold) warn(ctx, [warning], "/tbox status");
    last = { active: snapshot.active, api, isTold: warning !== "" };
  };
}
