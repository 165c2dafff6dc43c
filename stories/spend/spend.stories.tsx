import { SpendText } from "../../components/spend/spend-text.tsx";
import type { Explorer } from "../../src/features/spend/explorer.ts";
import type { Source } from "../../src/features/spend/source.ts";
import { Refusal } from "../../src/util/refusal.ts";
import { CLAUDE } from "../../test/support/model/claude.ts";
import { sampleContext } from "../context/sample-context.ts";
import { SAMPLE_BASIS, sampleSnapshot } from "../sample-snapshot.ts";
import { KEY, type Story } from "../story.ts";
import { sampleScreen } from "../toolsets/sample-screen.tsx";
import { explored, explorerOn, sampleMonth, sampleSource, sampleSpend } from "./sample-spend.ts";

const snapshot = sampleSnapshot({ basis: SAMPLE_BASIS });
const month = await sampleSource(sampleMonth(30));
const LOCAL = {
  ...CLAUDE,
  provider: "ollama",
  id: "qwen3",
  cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
};
const local = await sampleSource(sampleMonth(3, { model: LOCAL }));
const [short = []] = sampleMonth(1, { requests: 6, idleTools: {} });
const flawed = await sampleSource([[...short, { type: "checkpoint", id: "x", parentId: "gone" }]], {
  isSubscription: () => true,
});

const reading: Source["read"] = (_query, _signal, onProgress) => {
  onProgress?.({ filesDone: 410, files: 1_260, bytesDone: 190 * 2 ** 20, bytes: 512 * 2 ** 20 });
  return new Promise(() => {});
};
const tooMuch = new Refusal(
  "The sessions of that period hold 12.4 GB, over the limit of 10 GB. Choose a shorter period.",
);

function story(name: string, explorer: Explorer, more: Partial<Story> = {}): Story {
  const element = sampleScreen({ tab: "Spend", tabs: [sampleContext(), sampleSpend(explorer)] });
  return { name, element, snapshot, ...more };
}

const unread = explorerOn({ ...month, read: reading });
unread.start();
const { query, places, titles } = (await explored(month, "session")).store.getState();

export const stories: Story[] = [
  story("spend", await explored(month)),
  story("spend by session", await explored(month, "session")),
  story("spend on one tool", await explored(month, 0)),
  story("spend in one session", await explored(month, "session", 0)),
  story("spend on a session's results", await explored(month, "session", 0, "result")),
  story("spend with folding on", await explored(month, "project"), {
    snapshot: sampleSnapshot({ basis: SAMPLE_BASIS, globalSettings: { tbox: { fold: true } } }),
  }),
  story("spend with no prices", await explored(local)),
  story("spend on a subscription, with flaws and nothing to save", await explored(flawed), { keys: [KEY.end] }),
  story("spend while it reads", unread),
  story("spend with no sessions", await explored(await sampleSource([]))),
  story("spend past its limit", await explored({ ...month, read: () => Promise.reject(tooMuch) })),
  ...places.map(({ level }) => ({
    name: "spend as text",
    element: <SpendText query={query} level={level} titles={titles} />,
    snapshot,
    text: true,
  })),
];
