import type { ReactElement } from "react";
import type { BrowserProps } from "../../components/blackbox/browser.tsx";
import { Browser } from "../../components/blackbox/browser.tsx";
import { RecordText } from "../../components/blackbox/record-text.tsx";
import { latestMatches } from "../../src/features/blackbox/report.ts";
import { SAMPLE_RESULT_ACTIONS } from "../context/sample-context.ts";
import { ctrl, KEY, refuse, type Story } from "../story.ts";
import { ran, recordsOf, SAMPLE_SESSION } from "./sample-session.ts";

const records = recordsOf(SAMPLE_SESSION);
const calls = records.filter(({ tool }) => tool !== undefined);
const FATES = new Map((["folded", "cut", "kept"] as const).map((fate, at) => [calls[at]?.id, fate]));
const GRAMMARS = [
  { id: "javascript", name: "JavaScript", aliases: ["js", "jsx"] },
  { id: "json", name: "JSON", aliases: [] },
  { id: "rust", name: "Rust", aliases: ["rs"] },
];

const results: BrowserProps["results"] = {
  fateOf: (id) => FATES.get(id),
  actions: SAMPLE_RESULT_ACTIONS,
  undo: refuse,
};

function browser(query = "", shown = records, grammars: BrowserProps["grammars"] = () => GRAMMARS): ReactElement {
  return (
    <Browser
      title="Blackbox"
      read={() => [shown.toReversed()].values()}
      query={query}
      grammars={grammars}
      results={results}
      onExport={() => {}}
    />
  );
}

function opened(name: string, query: string, ...keys: string[]): Story {
  return { name: `blackbox ${name}`, element: browser(query), keys: [KEY.enter, ...keys] };
}

function asText(query: string): ReactElement {
  return <RecordText title="Blackbox" {...latestMatches(records, query, "sample")} />;
}

const longLog = recordsOf([
  ran("bash", { command: "seq 5000" }, Array.from({ length: 5000 }, (_, at) => at + 1).join("\n")),
]);

export const stories: Story[] = [
  { name: "blackbox", element: browser() },
  { name: "blackbox filtered", element: browser("status:failed") },
  { name: "blackbox completing a filter", element: browser(), keys: ["k", KEY.tab] },
  { name: "blackbox folding a result", element: browser("tool:read"), keys: [ctrl("f")] },
  { name: "blackbox with no records", element: browser("", []) },
  opened("failed test", "kind:test status:failed"),
  opened("search listing", "rg -n"),
  opened("heredoc", "python3"),
  opened("Markdown file", "tool:read auth"),
  opened("message", "kind:assistant"),
  opened("script", "tool:codemode"),
  opened("toolset change", "kind:toolset"),
  { name: "blackbox end of a long record", element: browser("", longLog), keys: [KEY.enter, KEY.end] },
  { name: "blackbox long record at its match", element: browser("2718", longLog), keys: [KEY.enter] },
  opened("language picker", "kind:assistant", ctrl("l")),
  opened("message as plain text", "kind:assistant", ctrl("l"), "plain", KEY.enter),
  {
    name: "blackbox language picker with no catalog",
    element: browser("", records, () => undefined),
    keys: [KEY.enter, ctrl("l")],
  },
  { name: "blackbox as text", element: asText(""), text: true },
  { name: "blackbox as text, with no match", element: asText("zebra"), text: true },
];
