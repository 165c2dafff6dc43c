import { expect, test } from "vitest";
import { toolsExtension } from "../support/harness.ts";
import { barePi, importing } from "./probe.ts";

const probe =
  importing("renderOverTranscript", "covered-transcript.ts") +
  toolsExtension(
    [],
    `let keys = 0;
    let drawn = 0;
    const beneath = { render: () => (drawn++, ["beneath after " + keys]), invalidate() {} };
    pi.on("session_start", (_event, { ui }) => ui.setWidget("probe", () => beneath));
    pi.registerCommand("cover", { handler(_line, { ui }) {
      let overlay;
      const create = (tui, _theme, _keys, done) => ({
        render: () => (record("frame", { keys, drawn }), Array(tui.terminal.rows).fill("cover after " + keys)),
        invalidate() {},
        handleInput(key) {
          keys++;
          if (key !== "p") renderOverTranscript(tui, () => overlay.isFocused());
          if (key === "q") done();
        },
      });
      return ui.custom(create, { overlay: true, overlayOptions: { width: "100%" }, onHandle: (handle) => (overlay = handle) });
    } });`,
  );

test("still needed and still works: a key draws what an overlay hides, unless we say that it is covered", async () => {
  const sandbox = await barePi({ extensions: { probe } });
  const pi = await sandbox.terminal();
  pi.submit("/cover");
  await pi.waitFor("cover after 0");
  const drawingsFor = async (key, keys) => {
    pi.type(key);
    await pi.waitFor(`cover after ${keys}`);
    const frames = sandbox.journal("frame");
    const at = frames.findIndex((frame) => frame.keys === keys);
    return frames[at].drawn - frames[at - 1].drawn;
  };

  expect(await drawingsFor("p", 1)).toBeGreaterThan(0);
  expect(await drawingsFor("c", 2)).toBe(0);
  pi.type("q");
  await pi.waitFor("beneath after 3");
});
