import { Box, type DOMElement, measureElement } from "ink";
import { createContext, type ReactElement, use, useLayoutEffect, useRef } from "react";
import type { Hint } from "../../hooks/use-keymap.ts";
import { toned } from "./line.ts";
import { Lines } from "./lines.tsx";

/** The help line's height. It is held above the view, which needs it before it knows its keys. */
export const HelpRowsContext = createContext<[number, (rows: number) => void]>([1, () => {}]);

const SEPARATOR = " · ";

/** It wraps, so no key is ever left out. The separator that starts each row falls outside the box. */
export function HelpLine({ hints }: { readonly hints: readonly Hint[] }): ReactElement {
  const [rows, setRows] = use(HelpRowsContext);
  const box = useRef<DOMElement>(null);
  useLayoutEffect(() => {
    // Zero while another layer covers it.
    const measured = box.current && measureElement(box.current).height;
    if (measured && measured !== rows) setRows(measured);
  });
  return (
    <Box ref={box} marginLeft={1} flexDirection="column" overflowX="hidden">
      <Box marginLeft={-SEPARATOR.length} flexWrap="wrap">
        {hints.map(({ keys, label }) => (
          <Lines key={label} lines={[[toned("dim", SEPARATOR), toned("muted", keys), toned("dim", ` ${label}`)]]} />
        ))}
      </Box>
    </Box>
  );
}
