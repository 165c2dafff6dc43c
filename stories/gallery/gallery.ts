import type { Theme } from "@earendil-works/pi-coding-agent";
import { type Component, matchesKey, type TUI, truncateToWidth } from "@earendil-works/pi-tui";
import { createElement } from "react";
import type { InkPanel } from "../../src/bridge/ink-panel.tsx";
import type { FiledStory } from "./load-stories.ts";
import { selectTheme, type ThemeName } from "./pi-theme.ts";
import { play, type Stage } from "./play.ts";
import { StoryList } from "./story-list.tsx";

const WIDTHS = [40, 60, 80, 100, 120, Infinity];

interface GalleryOptions {
  readonly theme: ThemeName;
  readonly width: number;
  readonly quit: (error?: unknown) => void;
}

/** The list of stories, and the chosen one live below it. While that one is tried, it has the screen and the keys. */
export class Gallery implements Component {
  readonly capturesViewportInput = true;
  readonly #tui: TUI;
  readonly #stage: Stage;
  readonly #list: InkPanel;
  #themeName: ThemeName;
  #theme: Theme;
  #width: number;
  #chosen: FiledStory | undefined;
  #shown: { readonly story: FiledStory; readonly panel: InkPanel } | undefined;
  #trying = false;
  #rowsLeft = 0;

  constructor(tui: TUI, stories: readonly FiledStory[], { theme, width, quit }: GalleryOptions) {
    this.#tui = tui;
    this.#themeName = theme;
    this.#theme = selectTheme(theme);
    this.#width = width;
    this.#stage = {
      palette: this.#theme,
      height: () => this.#rowsLeft,
      requestRender: () => tui.requestRender(),
      close: () => this.#stopTrying(),
      fail: quit,
    };
    const element = createElement(StoryList, {
      stories,
      onShow: (story) => {
        this.#chosen = story;
      },
      onTry: () => {
        this.#trying = this.#chosen !== undefined;
      },
      onWidth: (step) => this.#resize(step),
      onTheme: () => this.#switchTheme(),
    });
    const height = (): number => Math.max(1, Math.floor(tui.terminal.rows / 8));
    this.#list = play({ name: "gallery", element }, { ...this.#stage, height, close: quit }, tui.terminal.columns);
  }

  render(columns: number): string[] {
    const list = this.#trying ? [] : this.#list.render(columns);
    const width = Math.min(this.#width, columns);
    this.#rowsLeft = Math.max(7, this.#tui.terminal.rows - list.length - 1);
    const facts = [`${width}×${this.#rowsLeft}`, this.#themeName];
    const caption = this.#trying ? [this.#chosen?.title, ...facts, "ctrl+c back"] : facts;
    const heading = truncateToWidth(this.#theme.fg("dim", ` ${caption.join(" · ")}`), columns);
    return [...list, heading, ...(this.#panel(width)?.render(width) ?? [])].slice(0, this.#tui.terminal.rows);
  }

  handleInput(data: string): void {
    // A view with no keys, such as the status slot, never closes by itself.
    if (this.#trying && matchesKey(data, "ctrl+c")) this.#stopTrying();
    else this.#inFocus()?.handleInput(data);
    this.#tui.requestRender();
  }

  handleMouse: InkPanel["handleMouse"] = (event) => this.#inFocus()?.handleMouse(event);

  invalidate(): void {
    this.#list.invalidate();
    this.#shown?.panel.invalidate();
  }

  #inFocus(): InkPanel | undefined {
    return this.#trying ? this.#panel(Math.min(this.#width, this.#tui.terminal.columns)) : this.#list;
  }

  /** Mounted here, not when it is chosen: Yoga crashes if one Ink root renders inside another's effect. */
  #panel(width: number): InkPanel | undefined {
    const story = this.#chosen;
    if (this.#shown?.story !== story) {
      this.#unmount();
      this.#shown = story && { story, panel: play(story, this.#stage, width) };
    }
    if (this.#shown) this.#shown.panel.focused = this.#trying;
    return this.#shown?.panel;
  }

  #unmount(): void {
    this.#shown?.panel.dispose();
    this.#shown = undefined;
  }

  #stopTrying(): void {
    if (this.#trying) this.#unmount();
    this.#trying = false;
  }

  #resize(step: 1 | -1): void {
    const now = Math.min(this.#width, this.#tui.terminal.columns);
    this.#width = (step > 0 ? WIDTHS.find((each) => each > now) : WIDTHS.findLast((each) => each < now)) ?? now;
  }

  #switchTheme(): void {
    this.#themeName = this.#themeName === "dark" ? "light" : "dark";
    this.#theme = selectTheme(this.#themeName);
    this.#list.invalidate();
    this.#unmount();
  }
}
