import { Box, Text } from "ink";
import { type ReactElement, useEffect, useSyncExternalStore } from "react";
import type { StoreApi } from "zustand/vanilla";
import { useEnvironment } from "../../hooks/environment.ts";
import { KEYS } from "../../hooks/keys.ts";
import { useKeymap } from "../../hooks/use-keymap.ts";
import type { Progress } from "../../src/archive/progress.ts";
import { Lines } from "../common/lines.tsx";
import { Panel } from "../common/panel.tsx";
import { progressLines } from "../common/progress-lines.ts";
import { TITLE } from "./notes.ts";

export interface ReadingProps {
  readonly progress: Pick<StoreApi<Progress>, "getState" | "subscribe">;
  /** The panel closes by itself when this resolves. */
  readonly finished: Promise<unknown>;
}

export function Reading({ progress, finished }: ReadingProps): ReactElement {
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
    <Panel title={TITLE} hints={hints}>
      <Box flexDirection="column" paddingLeft={1}>
        <Text wrap="truncate-end">Reading this project's sessions…</Text>
        <Lines lines={progressLines(state, width)} />
      </Box>
    </Panel>
  );
}
