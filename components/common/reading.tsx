import { Box, Text } from "ink";
import { type ReactElement, useEffect, useSyncExternalStore } from "react";
import type { StoreApi } from "zustand/vanilla";
import { useEnvironment } from "../../hooks/environment.ts";
import { KEYS } from "../../hooks/keys.ts";
import { useKeymap } from "../../hooks/use-keymap.ts";
import type { Progress } from "../../src/archive/progress.ts";
import { Lines } from "./lines.tsx";
import { Panel } from "./panel.tsx";
import { progressLines } from "./progress-lines.ts";

export interface ReadingProps {
  readonly title: string;
  readonly progress: Pick<StoreApi<Progress>, "getState" | "subscribe">;
  /** The panel closes by itself when this resolves. */
  readonly finished: Promise<unknown>;
}

export function Reading({ title, progress, finished }: ReadingProps): ReactElement {
  const { width, close } = useEnvironment();
  const state = useSyncExternalStore(progress.subscribe, progress.getState);
  const hints = useKeymap([{ binding: KEYS.cancel, run: close, label: "cancel" }]);
  useEffect(() => {
    let open = true;
    finished.then(() => open && close());
    return () => {
      open = false;
    };
  }, [finished, close]);

  return (
    <Panel title={title} hints={hints}>
      <Box flexDirection="column" paddingLeft={1}>
        <Text wrap="truncate-end">Reading sessions…</Text>
        <Lines lines={progressLines(state, width)} />
      </Box>
    </Panel>
  );
}
