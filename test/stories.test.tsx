import { visibleWidth } from "@earendil-works/pi-tui";
import { describe, expect, test } from "vitest";
import { mount } from "./support/view.tsx";

const files = import.meta.glob("../stories/*/*.stories.tsx", { eager: true });

describe.each(
  Object.entries(files).map(([path, { stories }]) => [...path.match(/([^/]+)\/([^/]+)\.stories/).slice(1), stories]),
)("%s/%s", (feature, file, stories) => {
  test("looks as recorded at 80 columns", async () => {
    const frames = stories.map((story) => `# ${story.name}\n${mount(story).frame()}\n`);
    await expect(frames.join("\n")).toMatchFileSnapshot(`./${feature}/frames/${file}.txt`);
  });

  const panels = stories.filter(({ text }) => !text);
  if (panels.length === 0) return;
  test.each([
    [40, 14],
    [57, 18],
    [80, 18],
    [100, 40],
  ])("fits %i columns and %i rows", (width, height) => {
    for (const story of panels) {
      const lines = mount(story, { width, height }).frame().split("\n");
      expect(lines.length, story.name).toBeLessThanOrEqual(height);
      expect(Math.max(...lines.map(visibleWidth)), story.name).toBeLessThanOrEqual(width);
    }
  });
});
