import { expect, test } from "vitest";
import { toolsExtension } from "../support/harness.ts";
import { barePi, importing } from "./probe.ts";

const early =
  importing("addPromptSection", "prompt-section.ts") +
  toolsExtension(
    [],
    `pi.on("before_agent_start", (event) => {
      const tools = () => pi.getActiveTools().join();
      event.systemPromptOptions.sections.plain = tools();
      addPromptSection(event, "lazy", tools);
      addPromptSection(event, "replaced", tools);
      addPromptSection(event, "blank", () => "");
    });`,
  );

const late = toolsExtension(
  [],
  `pi.on("before_agent_start", ({ systemPromptOptions }) => {
    pi.setActiveTools(["read"]);
    systemPromptOptions.sections.replaced = "theirs";
  });`,
);

test("still needed and still works: a plain section goes stale, and a getter is read after every handler", async () => {
  const sandbox = await barePi({ extensionsBefore: { early }, extensions: { late } });

  const [{ system, tools }] = (await sandbox.print("hi")).requests;

  expect(tools).toEqual(["read"]);
  expect(system).toContain("<plain>\nread,bash,edit,write\n</plain>");
  expect(system).toContain("<lazy>\nread\n</lazy>");
  expect(system).toContain("<replaced>\ntheirs\n</replaced>");
  expect(system).not.toContain("<blank>");
});
