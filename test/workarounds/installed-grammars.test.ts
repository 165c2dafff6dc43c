import { expect, test } from "vitest";
import { barePi } from "./probe.ts";

const probe = `import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import * as exported from "@earendil-works/pi-coding-agent";
export default function () {
  globalThis.exported = exported;
  globalThis.highlighter = () => createRequire(realpathSync(exported.getPackageDir()) + "/package.json")("highlight.js");
}`;

test("still needed and still works: Pi exports no list of grammars, and its Highlight.js has one", async () => {
  const pi = await (await barePi({ extensions: { probe } })).rpc();

  const names = await pi.evaluate("Object.keys(exported)");
  expect(names.filter((name) => /language|grammar|highlight|syntax/i.test(name)).toSorted()).toEqual([
    "getLanguageFromPath",
    "highlightCode",
  ]);

  expect(await pi.evaluate("highlighter().listLanguages()")).toEqual(expect.arrayContaining(["typescript", "haskell"]));
  expect(
    await pi.evaluate(`(({ name, aliases }) => ({ name, aliases }))(highlighter().getLanguage("haskell"))`),
  ).toEqual({
    name: "Haskell",
    aliases: ["hs"],
  });
});
