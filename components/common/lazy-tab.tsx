import { type ComponentType, type ReactElement, useEffect, useState } from "react";
import { useKeymap } from "../../hooks/use-keymap.ts";
import { useOutcome } from "../../hooks/use-outcome.ts";
import { Panel, useBodyHeight } from "./panel.tsx";
import type { TabFrame } from "./tab.ts";

type View = ComponentType<TabFrame>;

/** A tab that is loaded when it is first shown, so that it does not slow the opening of the screen. */
export function lazyTab(load: () => Promise<View>): View {
  let loading: Promise<View> | undefined;
  const loadOnce = (): Promise<View> => {
    loading ??= load();
    return loading;
  };
  return (frame) => <LazyTab frame={frame} load={loadOnce} />;
}

function LazyTab({ frame, load }: { readonly frame: TabFrame; readonly load: () => Promise<View> }): ReactElement {
  const [loaded, setLoaded] = useState<{ View?: View; error?: unknown }>({});
  useEffect(() => {
    load().then(
      (View) => setLoaded({ View }),
      (error) => setLoaded({ error }),
    );
  }, [load]);
  if (loaded.error) throw loaded.error;
  return loaded.View ? <loaded.View {...frame} /> : <EmptyTab {...frame} />;
}

function EmptyTab({ title, keys }: TabFrame): ReactElement {
  const [, attempt] = useOutcome();
  return (
    <Panel title={title} hints={useKeymap(keys(attempt))} bodyHeight={useBodyHeight()}>
      {null}
    </Panel>
  );
}
