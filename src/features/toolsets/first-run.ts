import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { readNotices, recordNotice } from "../../config/notices.ts";
import { percent } from "../../cost/estimate.ts";
import type { Hooks } from "../../pi/hooks.ts";
import type { Needs } from "../../pi/session.ts";
import { isAwaited } from "../../policy/toolset.ts";
import { highShare } from "../../store/share.ts";
import { coalesced } from "../../util/coalesce.ts";

const MUCH_MORE = 1.5;

/** Says once, in the terminal, that tools and skills take much of the window, and again only when that has grown much. */
export function firstRunNotice({ store }: Needs<"store">): Hooks {
  let [told, stop] = [0, (): void => {}];

  const check = (ctx: ExtensionContext): void => {
    const { fraction: share, of = [] } = highShare(store.getState()) ?? {};
    if (share === undefined || share < told * MUCH_MORE) return;
    told = Math.max(told, readNotices().toolShare ?? 0);
    if (share < told * MUCH_MORE) return;
    told = share;
    ctx.ui.notify(
      `Your ${of.join(" and ")} take ${percent(share)} of this model's context window, in every request. /tbox shows them, and cuts that with ${of.length > 1 ? "three" : "two"} keys.`,
      "warning",
    );
    recordNotice({ toolShare: share });
  };

  return {
    onReady({ early }, ctx) {
      if (early || ctx.mode !== "tui") return;
      // Not for each server as it connects.
      const whenConnected = coalesced(() =>
        store.getState().catalog.toolsets.values().some(isAwaited) ? undefined : check(ctx),
      );
      stop();
      stop = store.subscribe(whenConnected);
      whenConnected();
    },
    // By now Pi has given up on a server that does not connect.
    onRun: (_event, ctx) => (ctx.mode === "tui" && told === 0 ? check(ctx) : undefined),
    onShutdown: () => stop(),
  };
}
