import { parseArgs } from "node:util";
import { ProcessTerminal, TuiAltScreen } from "@earendil-works/pi-tui";
import { PLAIN_PALETTE } from "../../hooks/palette.ts";
import { messageOf } from "../../src/util/refusal.ts";
import { listed, quoted, safeText } from "../../src/util/text.ts";
import { Gallery } from "./gallery.ts";
import { type FiledStory, loadStories } from "./load-stories.ts";
import { selectTheme, THEMES, type ThemeName } from "./pi-theme.ts";
import { frameOf } from "./play.ts";

const USAGE = `Usage: npm run stories -- [words of a story's name] [--width <columns>] [--theme ${THEMES.join("|")}]
In a terminal it opens a browser. Piped, it prints each story as plain text.`;

function refuse(message: string): never {
  console.error(`${message}\n${USAGE}`);
  process.exit(1);
}

function readArguments(): { words: string[]; width: number | undefined; theme: ThemeName; help: boolean } {
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: { width: { type: "string" }, theme: { type: "string", default: "dark" }, help: { type: "boolean" } },
    });
    const width = values.width === undefined ? undefined : Number(values.width);
    if (width !== undefined && !(Number.isInteger(width) && width >= 20 && width <= 1000)) {
      refuse("--width takes a whole number from 20 to 1000.");
    }
    const theme = THEMES.find((name) => name === values.theme) ?? refuse(`There is no theme ${quoted(values.theme)}.`);
    return { words: positionals.join(" ").toLowerCase().split(" "), width, theme, help: values.help === true };
  } catch (error) {
    return refuse(messageOf(error));
  }
}

async function print(stories: readonly FiledStory[], width: number): Promise<void> {
  // The reader, such as `head`, has seen enough.
  process.stdout.on("error", () => process.exit());
  for (const story of stories) {
    const frame = await frameOf(story, PLAIN_PALETTE, { width, height: 24 });
    process.stdout.write(`# ${story.title}\n${frame.map((line) => safeText(line).trimEnd()).join("\n")}\n\n`);
  }
}

function browse(stories: readonly FiledStory[], theme: ThemeName, width: number): void {
  const tui = new TuiAltScreen(new ProcessTerminal());
  const quit = (error?: unknown): void => {
    tui.stop();
    if (error) console.error(error);
    process.exit(error ? 1 : 0);
  };
  process.on("uncaughtException", quit);
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => quit());
  const gallery = new Gallery(tui, stories, { theme, width, quit });
  tui.addChild(gallery);
  tui.setFocus(gallery);
  tui.start();
}

const { words, width, theme, help } = readArguments();
if (help) {
  console.log(USAGE);
  process.exit();
}
selectTheme(theme);
const all = await loadStories();
const wanted = all.filter(({ title }) => words.every((word) => title.toLowerCase().includes(word)));
if (wanted.length === 0) {
  const features = new Set(all.map(({ title }) => title.slice(0, title.indexOf("/"))));
  refuse(`No story matches ${quoted(words.join(" "))}. Try one of: ${listed([...features], 30)}.`);
}
if (process.stdout.isTTY && process.stdin.isTTY) browse(wanted, theme, width ?? Infinity);
else await print(wanted, width ?? 80);
