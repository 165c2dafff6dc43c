import { useMemo, useState } from "react";
import { type PlacedRow, placed, RESULTS_ROW, type Row } from "./rows.ts";

interface Tree {
  readonly rows: readonly PlacedRow[];
  readonly setOpen: (row: Row, isOpen: boolean) => void;
}

/** The rows that are open. Each keeps the place of its first size, so that folding one leaves it under the cursor. */
export function useTree(all: readonly Row[]): Tree {
  const [open, setOpenKeys] = useState<ReadonlySet<string>>(new Set([RESULTS_ROW]));
  const [firstSizes] = useState(new Map<string, number>());
  const rows = useMemo(() => {
    const rank = ({ key, tokens }: Row): number => {
      if (!firstSizes.has(key)) firstSizes.set(key, tokens);
      return firstSizes.get(key) ?? tokens;
    };
    return placed(all, ({ key }) => open.has(key), rank);
  }, [all, open, firstSizes]);
  const setOpen: Tree["setOpen"] = ({ key }, isOpen) =>
    setOpenKeys(isOpen ? open.union(new Set([key])) : open.difference(new Set([key])));
  return { rows, setOpen };
}
