import { globSync } from "node:fs";
import { dirname } from "node:path";
import type { Story } from "../story.ts";

export interface FiledStory extends Story {
  /** Such as `toolsets/list searching`: its feature, then its name. */
  readonly title: string;
}

export async function loadStories(): Promise<FiledStory[]> {
  const folder = new URL("..", import.meta.url);
  const all: FiledStory[] = [];
  for (const file of globSync("*/*.stories.tsx", { cwd: folder }).sort()) {
    const { stories }: { stories: Story[] } = await import(new URL(file, folder).href);
    all.push(...stories.map((story) => ({ ...story, title: `${dirname(file)}/${story.name}` })));
  }
  return all;
}
