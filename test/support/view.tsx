import { render } from "ink-testing-library";
import { onTestFinished, vi } from "vitest";
import { createStore } from "zustand/vanilla";
import { ViewRoot } from "../../components/common/view-root.tsx";
import { createInputBus, textEnvironment } from "../../hooks/environment.ts";
import { keyResolver } from "../../hooks/keys.ts";
import { restoreCursorMarkers } from "../../src/bridge/cursor-markers.ts";
import { PLAIN_PALETTE } from "../../src/bridge/palette.ts";
import { safeText } from "../../src/util/text.ts";
import { sampleSnapshot } from "../../stories/sample-snapshot.ts";

/**
 * Mounts a story (or just `{ element }`) with ink-testing-library, and plays its keys.
 * Options: `width`, `height`, `palette`, and `keybindings` as in the user's keybindings.json.
 */
export function mount(story, { width = 80, height = 24, palette = PLAIN_PALETTE, keybindings = {} } = {}) {
  const store = createStore(() => story.snapshot ?? sampleSnapshot());
  const input = createInputBus();
  const close = vi.fn();
  const keysOf = keyResolver({ getUserBindings: () => keybindings });
  const live = { live: true, width, height, focused: true, palette, store, input, keysOf, close };
  const environment = story.text ? textEnvironment({ store, palette }) : live;
  const tree = () => <ViewRoot environment={environment}>{story.element}</ViewRoot>;
  const ink = render(tree());
  onTestFinished(() => ink.unmount());

  const send = (event) => {
    input.emit(event);
    ink.rerender(tree());
  };
  const view = {
    close,
    store,
    /** As Pi gets it, with colours and cursor markers. */
    raw: () => (ink.lastFrame() ?? "").split("\n").map(restoreCursorMarkers).join("\n"),
    frame: () => safeText(view.raw()).replace(/ +$/gm, ""),
    press: (...keys) => {
      for (const data of keys) send({ type: "key", data });
    },
    wheel: (lines) => send({ type: "wheel", lines }),
    setSnapshot: (snapshot) => {
      store.setState(snapshot, true);
      ink.rerender(tree());
    },
  };
  view.press(...(story.keys ?? []));
  return view;
}
