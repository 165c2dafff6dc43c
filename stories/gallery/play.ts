import { createElement } from "react";
import { createStore } from "zustand/vanilla";
import { ScrollPanel } from "../../components/common/scroll-panel.tsx";
import { keyResolver } from "../../hooks/keys.ts";
import type { Palette } from "../../hooks/palette.ts";
import { InkPanel, type PanelHost } from "../../src/bridge/ink-panel.tsx";
import { renderText } from "../../src/bridge/render-text.tsx";
import { sampleSnapshot } from "../sample-snapshot.ts";
import type { Story } from "../story.ts";

export type Stage = Omit<PanelHost, "store" | "keysOf">;

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Mounts a story through the bridge that Pi uses, and plays its keys. One-shot text gets a frame to scroll in. */
export function play(story: Story, stage: Stage, width: number): InkPanel {
  const element = story.text
    ? createElement(ScrollPanel, {
        title: "As text",
        lines: textOf(story, stage.palette).map((styled) => [{ styled }]),
      })
    : story.element;
  const keysOf = keyResolver({ getUserBindings: () => ({}) });
  const panel = new InkPanel(element, { ...stage, store: storeOf(story), keysOf });
  panel.render(width);
  for (const key of story.keys ?? []) panel.handleInput(key);
  return panel;
}

/** The lines that a story ends on. Rejects if it throws. */
export async function frameOf(story: Story, palette: Palette, { width, height }: Size): Promise<readonly string[]> {
  if (story.text) return textOf(story, palette);
  const failures: unknown[] = [];
  const idle = (): void => {};
  const stage: Stage = {
    palette,
    height: () => height,
    requestRender: idle,
    close: idle,
    fail: (error) => failures.push(error),
  };
  const panel = play(story, stage, width);
  await new Promise(setImmediate);
  const lines = panel.render(width);
  panel.dispose();
  if (failures.length > 0) throw new Error(`The story "${story.name}" failed`, { cause: failures[0] });
  return lines;
}

function textOf(story: Story, palette: Palette): string[] {
  return renderText(() => story.element, {}, { store: storeOf(story), palette }).split("\n");
}

function storeOf({ snapshot }: Story): PanelHost["store"] {
  return createStore(() => snapshot ?? sampleSnapshot());
}
