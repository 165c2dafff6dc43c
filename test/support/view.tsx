import { onTestFinished, vi } from "vitest";
import { createStore } from "zustand/vanilla";
import { keyResolver } from "../../hooks/keys.ts";
import { PLAIN_PALETTE } from "../../hooks/palette.ts";
import { InkPanel } from "../../src/bridge/ink-panel.tsx";
import { renderText } from "../../src/bridge/render-text.tsx";
import { safeText } from "../../src/util/text.ts";
import { sampleSnapshot } from "../../stories/sample-snapshot.ts";

/**
 * Draws a story (or just `{ element }`) as the product does, and plays its keys.
 * Options: `width`, `height`, `palette`, and `keybindings` as in the user's keybindings.json.
 */
export function mount(story, { width = 80, height = 24, palette = PLAIN_PALETTE, keybindings = {} } = {}) {
  const store = createStore(() => story.snapshot ?? sampleSnapshot());
  const close = vi.fn();
  const failures = [];
  const panel = new InkPanel(story.element, {
    store,
    palette,
    close,
    keysOf: keyResolver({ getUserBindings: () => keybindings }),
    height: () => height,
    requestRender: () => {},
    fail: (error) => failures.push(error),
  });
  onTestFinished(() => {
    panel.dispose();
    if (failures.length > 0) throw failures[0];
  });

  const view = {
    close,
    store,
    dispose: () => panel.dispose(),
    /** As Pi gets it, with colours and cursor markers. */
    raw: () => (story.text ? renderText(() => story.element, {}, { store, palette }) : panel.render(width).join("\n")),
    frame: () => safeText(view.raw()).replace(/ +$/gm, ""),
    press: (...keys) => {
      for (const data of keys) panel.handleInput(data);
    },
    wheel: (wheelDelta) => panel.handleMouse({ type: "wheel", wheelDelta }),
    resize: (columns) => {
      width = columns;
    },
    /** React draws a store's change in a microtask. */
    setSnapshot: async (snapshot) => store.setState(snapshot, true),
  };
  view.raw();
  view.press(...(story.keys ?? []));
  return view;
}
