import { Box, Text } from "ink";
import { type ReactElement, useEffect, useSyncExternalStore } from "react";
import type { StoreApi } from "zustand/vanilla";
import { useEnvironment } from "../../hooks/environment.ts";
import { KEYS } from "../../hooks/keys.ts";
import { useKeymap } from "../../hooks/use-keymap.ts";
import { type Progress, shareDone } from "../../src/features/suggest/usage.ts";
import { grouped, plural } from "../../src/util/text.ts";
import { toned } from "../common/line.ts";
import { Lines } from "../common/lines.tsx";
import { meter } from "../common/meter.ts";
import { Panel } from "../common/panel.tsx";
import { TITLE } from "./notes.ts";

export interface ReadingProps {
  readonly progress: Pick<StoreApi<Progress>, "getState" | "subscribe">;
  /** The panel closes by itself when this resolves. */
  readonly finished: Promise<unknown>;
}

const WIDEST_BAR = 60;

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

  const share = shareDone(state);
  const bar = meter(share, Math.max(1, Math.min(WIDEST_BAR, width - 7)), "accent");
  const megabytes = (bytes: number): string => grouped(Math.ceil(bytes / 2 ** 20));
  const counts = `${grouped(state.filesDone)} of ${plural(state.files, "file")} · ${megabytes(state.bytesDone)} of ${megabytes(state.bytes)} MB`;
  return (
    <Panel title={TITLE} hints={hints}>
      <Box flexDirection="column" paddingLeft={1}>
        <Text wrap="truncate-end">Reading this project's sessions…</Text>
        <Lines lines={[[...bar, ` ${Math.floor(share * 100)}%`]]} />
        <Lines lines={[[toned("muted", state.files > 0 ? counts : "Looking for files")]]} />
      </Box>
    </Panel>
  );
}
