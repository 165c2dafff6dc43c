import { type Line, toned, wrapped } from "./line.ts";

export function warningLines(warnings: readonly string[], width: number): Line[] {
  return warnings.flatMap((warning) =>
    wrapped(warning, width - 2, { tone: "warning" }).map((line, index) => [
      toned("warning", index === 0 ? "! " : "  "),
      ...line,
    ]),
  );
}
