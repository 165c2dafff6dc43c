import { expect, test } from "vitest";
import { passagesOf } from "../../src/cost/context-files.ts";
import { namesText, onDemandSkillChars } from "../../src/cost/skills.ts";
import { textChars } from "../../src/cost/wire.ts";
import { sum } from "../../src/util/lists.ts";

const namesOf = (count) => Array.from({ length: count }, (_, at) => `team-skill-${at}`);

test("a few hundred names all stay in the prompt, and more get a budget", () => {
  expect(namesText(namesOf(300)).split("\n")[1].split(", ")).toHaveLength(300);
  expect(namesText(namesOf(5_000))).toMatch(/ and 4,\d{3} more that search finds$/);
  expect(onDemandSkillChars(namesOf(5_000))).toBeLessThan(5_200);
  expect(onDemandSkillChars([])).toBe(0);
});

test("the names do not follow the order in which Pi finds the skills", () => {
  expect(namesText(namesOf(500).reverse())).toBe(namesText(namesOf(500)));
});

const FILE = "Intro\n\n# One\n```sh\n# a comment\n~~~\n```\n#hashtag\n\nTwo\n---\n- item\n---\n   ### Three\ntext";

test.for([
  ["plain", FILE],
  ["with CRLF and a BOM", `\uFEFF${FILE.replaceAll("\n", "\r\n")}`],
])("a context file is divided by its headings, and loses nothing: %s", ([, content]) => {
  const passages = passagesOf(content);
  expect(passages.map(({ heading, line }) => [heading, line])).toEqual([
    [null, 1],
    ["# One", 3],
    ["Two", 10],
    ["### Three", 14],
  ]);
  expect(sum(passages.map(({ chars }) => chars))).toBe(textChars(content));
});

test("an empty context file has no passage", () => {
  expect(passagesOf("")).toEqual([]);
});
