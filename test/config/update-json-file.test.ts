import { lstatSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { updateJsonFile } from "../../src/config/update-json-file.ts";
import { scratchFolder } from "../support/scratch.ts";

test("a relative link to a file that does not exist yet is followed, also from a linked folder", async () => {
  const root = scratchFolder();
  mkdirSync(join(root, "dotfiles/pi"), { recursive: true });
  symlinkSync("dotfiles/pi", join(root, "agent"));
  const link = join(root, "agent/settings.json");
  symlinkSync("../shared.json", link);
  await updateJsonFile(link, () => ({ a: 1 }));
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(JSON.parse(readFileSync(join(root, "dotfiles/shared.json"), "utf8"))).toEqual({ a: 1 });
});

test.each([
  ["[]", "must hold a JSON object"],
  ['{ "a": 1,\r\n}', "at line 2, column 1"],
  [Buffer.from('{"caf\xe9": 1}', "latin1"), "Save it as UTF-8"],
])("%s is refused and left as it is", async (content, cause) => {
  const path = join(scratchFolder(), "file.json");
  writeFileSync(path, content);
  await expect(updateJsonFile(path, () => ({ b: 2 }))).rejects.toThrow(cause);
  expect(readFileSync(path)).toEqual(Buffer.from(content));
});
