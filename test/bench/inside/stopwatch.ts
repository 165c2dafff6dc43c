import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import load from "../../../src/tbox/index.ts";
import { record } from "../../support/journal.ts";

/** Loads our extension with an API that times whatever Pi calls, so that the product needs no hooks. */
export default async function stopwatch(pi: ExtensionAPI): Promise<void> {
  const { timed, takeTotal } = createClock();
  const watchFrames = createFrameWatcher();
  await load({
    ...pi,
    on: (event, handler) => pi.on(event, timed(handler)),
    registerTool: (tool) => {
      // In place: the product changes a registered tool's description.
      if (tool.prepareLoadout) tool.prepareLoadout = timed(tool.prepareLoadout);
      tool.execute = timed(reported("tool", withLongestHold(tool.execute)));
      pi.registerTool(tool);
    },
    registerCommand: (name, { handler, ...command }) =>
      pi.registerCommand(name, { ...command, handler: reported("command", handler) }),
  });
  pi.on("session_start", (_event, ctx) => watchFrames(ctx));
  pi.on("input", () => void takeTotal());
  pi.on("agent_settled", () => void setImmediate(() => record("prompt", takeTotal())));
}

function reported(kind: string, work) {
  return async (...args) => {
    const start = performance.now();
    const result = await work(...args);
    record(kind, performance.now() - start);
    return result;
  };
}

/** Records the longest time for which the event loop did not turn while `work` ran. */
function withLongestHold(work) {
  return async (...args) => {
    let [last, longest] = [performance.now(), 0];
    const note = (): void => {
      [last, longest] = [performance.now(), Math.max(longest, performance.now() - last)];
    };
    const timer = setInterval(note, 1);
    const result = await work(...args).finally(() => clearInterval(timer));
    note();
    record("hold", longest);
    return result;
  };
}

/** Adds up the time in which any timed function runs or is awaited, with the microtasks that it queues. */
function createClock() {
  let [running, since, total] = [0, 0, 0];
  const stop = (): void => {
    if (--running === 0) total += performance.now() - since;
  };
  const timed =
    (work) =>
    (...args) => {
      if (running++ === 0) since = performance.now();
      const result = work(...args);
      if (result instanceof Promise) return result.finally(stop);
      stop();
      return result;
    };
  const { queueMicrotask } = globalThis;
  globalThis.queueMicrotask = (task) => queueMicrotask(running > 0 ? timed(task) : task);
  const takeTotal = (): number => {
    const taken = total;
    total = 0;
    return taken;
  };
  return { timed, takeTotal };
}

/** Records the time from a key's arrival on stdin until Pi has the panel's lines. */
function createFrameWatcher(): (ctx: ExtensionContext) => void {
  let arrival = 0;
  const watched = (panel) => {
    const [render, handleInput] = [panel.render.bind(panel), panel.handleInput.bind(panel)];
    let waiting = true;
    panel.handleInput = (data) => {
      waiting = true;
      handleInput(data);
    };
    panel.render = (width) => {
      const lines = render(width);
      if (waiting) record("frame", performance.now() - arrival);
      waiting = false;
      return lines;
    };
    return panel;
  };
  return ({ mode, ui }) => {
    if (mode !== "tui") return;
    process.stdin.prependListener("data", () => {
      arrival = performance.now();
    });
    const { custom } = ui;
    ui.custom = (create, options) => custom((...args) => watched(create(...args)), options);
  };
}
