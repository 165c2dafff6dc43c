import { type EntryRenderer, keyText, type Theme, type ToolRenderers } from "@earendil-works/pi-coding-agent";
import { type Component, Text, truncateToWidth } from "@earendil-works/pi-tui";
import type { ComponentType } from "react";
import type { CallProps, ResultProps } from "../../components/common/transcript-props.ts";
import type { SnapshotStore } from "../store/snapshot.ts";
import { objectIn } from "../util/json.ts";
import { safeText } from "../util/text.ts";
import { unlessNoColor } from "./palette.ts";
import type { View } from "./view.ts";

type ToolViews = { readonly call: View<CallProps>; readonly result: View<ResultProps> };

/** Draws a tool's calls and results with Ink. Pi's renderers cannot wait, so plain text stands in while Ink loads. */
export function transcriptRenderer(store: SnapshotStore, name: string, views: ToolViews): ToolRenderers {
  const drawCall = lazyBlock(store, views.call);
  const drawResult = lazyBlock(store, views.result);
  return {
    renderCall: (args, theme, { expanded, invalidate }) =>
      drawCall({ args: objectIn(args), expanded }, theme, name, invalidate),
    renderResult: ({ content, details }, { expanded }, theme, { args, isError, invalidate }) => {
      const text = safeText(content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n"));
      const props = {
        args: objectIn(args),
        text,
        details: objectIn(details),
        isError,
        expanded,
        expandKey: keyText("app.tools.expand"),
      };
      return drawResult(props, theme, expanded ? text : (text.split("\n", 1)[0] ?? ""), invalidate);
    },
  };
}

/** One dim line for an entry. Pi draws a resumed transcript before we start, so the text is asked for until it comes. */
export function quietLine(textOf: (entryId: string) => string | undefined): EntryRenderer {
  return ({ id }, _options, theme) => {
    let line: Text | undefined;
    const render = (width: number): readonly string[] => {
      try {
        const text = line ? undefined : textOf(id);
        if (text) line = new Text(unlessNoColor(theme).fg("dim", safeText(text)), 1, 0);
        return line?.render(width) ?? [];
      } catch {
        // A throw while Pi renders would end it.
        return [];
      }
    };
    return { render, invalidate: () => line?.invalidate() };
  };
}

function lazyBlock<Props extends object>(
  store: SnapshotStore,
  view: View<Props>,
): (props: Props, theme: Theme, standIn: string, redraw: () => void) => Component {
  let loaded: [ComponentType<Props>, typeof import("./ink.ts")] | undefined;
  let loading: Promise<void> | undefined;
  return (props, theme, standIn, redraw) => {
    const plain = new Text(standIn, 0, 0);
    if (!loaded) {
      loading ??= Promise.all([view(), import("./ink.ts")]).then((modules) => {
        loaded = modules;
      });
      // If Ink cannot load, the plain text stays.
      loading.then(redraw).catch(() => {});
      return plain;
    }
    const [component, { renderText }] = loaded;
    const palette = unlessNoColor(theme);
    return drawnOnce((width) => {
      try {
        const lines = renderText(component, props, { store, palette }, width).split("\n");
        return lines.map((line) => truncateToWidth(line, width, ""));
      } catch {
        // A throw while Pi renders would end it.
        return plain.render(width);
      }
    });
  };
}

/** Pi renders the whole transcript at every frame, and asks for a new component when anything else changes. */
function drawnOnce(draw: (width: number) => readonly string[]): Component {
  let drawn: { width: number; lines: readonly string[] } | undefined;
  return {
    render: (width) => {
      if (drawn?.width !== width) drawn = { width, lines: draw(width) };
      return drawn.lines;
    },
    invalidate: () => {
      drawn = undefined;
    },
  };
}
