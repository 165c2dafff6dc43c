import { initTheme, type Theme } from "@earendil-works/pi-coding-agent";

interface ThemeModule {
  /** Follows `initTheme`, as do Pi's Markdown and highlighting. */
  readonly theme: Theme;
  readonly getThemeExportColors: (name: string) => { pageBg?: string };
}

// Pi gives its theme only to extensions, so this reaches past its exports, into the version that the lockfile pins.
const { theme, getThemeExportColors }: ThemeModule = await import(
  new URL("modes/interactive/theme/theme.js", import.meta.resolve("@earendil-works/pi-coding-agent")).href
);

export const THEMES = ["dark", "light"] as const;

export type ThemeName = (typeof THEMES)[number];

export function selectTheme(name: ThemeName): Theme {
  initTheme(name);
  return theme;
}

/** The background that Pi's own HTML export gives the theme. */
export function backgroundOf(name: ThemeName): string {
  return getThemeExportColors(name).pageBg ?? "#000000";
}
