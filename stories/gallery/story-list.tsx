import { type ReactElement, useLayoutEffect, useMemo } from "react";
import { toned } from "../../components/common/line.ts";
import { Panel } from "../../components/common/panel.tsx";
import { RowWindow } from "../../components/common/row-window.tsx";
import { SearchField } from "../../components/common/search-field.tsx";
import { useEnvironment } from "../../hooks/environment.ts";
import { KEYS } from "../../hooks/keys.ts";
import { highlighted, useFuzzy } from "../../hooks/use-fuzzy.ts";
import { useSearch } from "../../hooks/use-search.ts";
import { useSearchKeys } from "../../hooks/use-search-keys.ts";
import { useWindow } from "../../hooks/use-window.ts";
import type { FiledStory } from "./load-stories.ts";

interface StoryListProps {
  readonly stories: readonly FiledStory[];
  readonly onShow: (story: FiledStory | undefined) => void;
  readonly onTry: () => void;
  readonly onWidth: (step: 1 | -1) => void;
  readonly onTheme: () => void;
}

export function StoryList({ stories, onShow, onTry, onWidth, onTheme }: StoryListProps): ReactElement {
  const height = Math.min(stories.length, useEnvironment().height);
  const search = useSearch();
  const titles = useMemo(() => stories.map(({ title }) => title), [stories]);
  const rows = useFuzzy(stories, titles, search.query) ?? stories;
  const window = useWindow(rows.length, height, search.query);
  const story = rows[window.cursor];
  useLayoutEffect(() => onShow(story), [onShow, story]);
  const actions = [
    { binding: KEYS.confirm, run: onTry, label: "try it" },
    { binding: { id: "narrower", keys: ["left"] }, run: () => onWidth(-1), label: "width" },
    { binding: { id: "wider", keys: ["right"] }, run: () => onWidth(1), label: "width" },
    { binding: { id: "theme", keys: ["tab"] }, run: onTheme, label: "theme" },
  ] as const;
  const hints = useSearchKeys(search, window, actions, "quit");
  return (
    <Panel title="Stories" position={window.position} hints={hints}>
      <SearchField search={search} />
      <RowWindow
        rows={rows}
        window={window}
        height={height}
        columns={[{ grows: true }, { width: 4 }]}
        cells={({ title, text }) => [highlighted(title, search.query), [toned("dim", text ? "text" : "")]]}
        whenEmpty="No story matches."
      />
    </Panel>
  );
}
