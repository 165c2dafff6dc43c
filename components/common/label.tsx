import { Text } from "ink";
import type { ReactElement } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { type Line, paint } from "./line.ts";

/** Ink's `Text` for spans: harmless, in Pi's colours, and cut where its box ends. */
export function Label({ line }: { readonly line: Line }): ReactElement {
  return <Text wrap="truncate-end">{paint(line, useEnvironment().palette)}</Text>;
}
