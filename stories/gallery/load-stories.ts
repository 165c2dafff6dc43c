import { readdirSync } from "node:fs";
import type { Story } from "../story.ts";

const SUFFIX = ".stories.tsx";

export interface FiledStory extends Story {
  /** Such as `list/list searching`: its file, then its name. */
  readonly title: string;
}

export async function loadStories(): Promise<FiledStory[]> {
  const folder = new URL("..", import.meta.url);
  const all: FiledStory[] = [];
  for (const file of readdirSync(folder).filter((name) => name.endsWith(SUFFIX))) {
    const { stories }: { stories: Story[] } = await import(new URL(file, folder).href);
    all.push(...stories.map((story) => ({ ...story, title: `${file.slice(0, -SUFFIX.length)}/${story.name}` })));
  }
  return all;
}
