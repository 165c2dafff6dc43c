import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Key, matchesKey } from "@earendil-works/pi-tui";

/** A control: the least that an overlay can do, so that what its frames take is Pi's own drawing. */
export default function plainOverlay(pi: ExtensionAPI): void {
  pi.registerCommand("plain", {
    handler: (_args, ctx) =>
      ctx.ui.custom(
        (tui, _theme, _keys, done) => {
          let keys = 0;
          return {
            capturesViewportInput: true,
            render: () => [`Keys so far: ${keys}`],
            invalidate() {},
            handleInput(data) {
              if (matchesKey(data, Key.escape)) return done(undefined);
              keys++;
              tui.requestRender();
            },
          };
        },
        { overlay: true },
      ),
  });
}
