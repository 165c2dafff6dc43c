import { expect, test } from "vitest";
import { toolsExtension } from "../support/harness.ts";
import { barePi } from "./probe.ts";

const COMMAND = `const offer = (value) => [{ value, label: value }];
  pi.registerCommand("pick", { getArgumentCompletions: () => offer("apricot"), handler() {} });`;

/** The word that Tab makes of `ap`, where the command offers `apricot` and the folder holds `apple.txt`. */
async function completionWith(code) {
  const probe = toolsExtension([], COMMAND + code);
  const pi = await (await barePi({ extensions: { probe }, files: { "apple.txt": "" } })).terminal();
  // Pasted, so that no popup opens.
  pi.paste("/pick ap");
  await pi.waitFor("/pick ap");
  pi.press("tab");
  const completed = /\/pick (ap\S+)/;
  return (await pi.waitFor(completed)).match(completed)[1];
}

test("still needed: with no popup open, Tab completes a file name inside a command", async () => {
  expect(await completionWith("")).toBe("apple.txt");
});

test("still works: Tab asks a wrapping provider with `force`, and Pi applies its answer", async () => {
  const wrapper = `pi.on("session_start", (_event, ctx) => ctx.ui.addAutocompleteProvider((current) => ({
    getSuggestions: async (lines, line, column, options) =>
      options.force ? { items: offer("apex"), prefix: "ap" } : current.getSuggestions(lines, line, column, options),
    applyCompletion: (...args) => current.applyCompletion(...args),
    shouldTriggerFileCompletion: () => true,
  })));`;
  expect(await completionWith(wrapper)).toBe("apex");
});
