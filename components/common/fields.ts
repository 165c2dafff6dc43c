import { type Line, type Style, toned, wrapped } from "./line.ts";

export type Field = readonly [label: string, value: string | null | undefined, style?: Style];

/** Labelled values in two columns. A field with no value is left out, and an empty label continues the one above. */
export function fieldLines(fields: readonly Field[], width: number, labelWidth = 0): Line[] {
  const shown = fields.filter(([, value]) => value);
  const column = Math.max(labelWidth, ...shown.map(([label]) => label.length)) + 2;
  return shown.flatMap(([label, value, style]) =>
    wrapped(value ?? "", width - column, style).map((line, index) => [
      toned("muted", (index === 0 ? label : "").padEnd(column)),
      ...line,
    ]),
  );
}
