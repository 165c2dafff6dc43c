import "./steady-terminal.ts";
import { mkdirSync, writeFileSync } from "node:fs";
import { colorToHex, visibleWidth } from "@earendil-works/pi-tui";
import { nearest } from "../../src/util/text.ts";
import { loadStories } from "../gallery/load-stories.ts";
import { backgroundOf, selectTheme } from "../gallery/pi-theme.ts";
import { frameOf } from "../gallery/play.ts";
import { cellsOf } from "./cells.ts";
import { PICTURES } from "./pictures.ts";
import { svgOf } from "./svg.ts";

const theme = selectTheme("dark");
const colours = { foreground: colorToHex(theme.colors.text), background: backgroundOf("dark") };
const stories = new Map((await loadStories()).map((story) => [story.title, story]));
const folder = process.argv[2] ?? "docs/pictures";
mkdirSync(folder, { recursive: true });

for (const [name, { stories: titles, width = 96, height = 26 }] of Object.entries(PICTURES)) {
  const lines: string[] = [];
  for (const title of titles) {
    const story = stories.get(title);
    if (!story) throw new Error(`There is no story "${title}". Is it "${nearest(title, [...stories.keys()])}" now?`);
    lines.push(...(await frameOf(story, theme, { width, height })));
  }
  const cells = await cellsOf(lines, Math.max(width, ...lines.map(visibleWidth)), colours);
  writeFileSync(`${folder}/${name}.svg`, svgOf(cells, `The ${name} view`, colours.background));
  console.log(`${folder}/${name}.svg`);
}
