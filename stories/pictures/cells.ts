import xterm from "@xterm/headless";

export interface Colours {
  readonly foreground: string;
  readonly background: string;
}

export interface Cell extends Colours {
  readonly text: string;
  readonly column: number;
  /** 2 for a wide character. */
  readonly width: number;
  readonly bold: boolean;
  readonly italic: boolean;
  readonly faint: boolean;
  readonly underline: boolean;
}

/** What a real terminal makes of the lines, which must be in true colour. */
export async function cellsOf(lines: readonly string[], cols: number, defaults: Colours): Promise<Cell[][]> {
  const terminal = new xterm.Terminal({ cols, rows: lines.length, allowProposedApi: true });
  const withoutWrapping = "\x1b[?7l";
  await new Promise<void>((done) => terminal.write(withoutWrapping + lines.join("\x1b[0m\r\n"), done));
  const hex = (value: number): string => `#${value.toString(16).padStart(6, "0")}`;
  const rows = lines.map((_, row) =>
    Array.from({ length: cols }, (_, column): Cell[] => {
      const cell = terminal.buffer.active.getLine(row)?.getCell(column);
      if (!cell || cell.getWidth() === 0) return [];
      const ink = cell.isFgRGB() ? hex(cell.getFgColor()) : defaults.foreground;
      const paper = cell.isBgRGB() ? hex(cell.getBgColor()) : defaults.background;
      const [foreground, background] = cell.isInverse() ? [paper, ink] : [ink, paper];
      const weight = { bold: Boolean(cell.isBold()), faint: Boolean(cell.isDim()) };
      const style = { ...weight, italic: Boolean(cell.isItalic()), underline: Boolean(cell.isUnderline()) };
      return [{ text: cell.getChars() || " ", column, width: cell.getWidth(), foreground, background, ...style }];
    }).flat(),
  );
  terminal.dispose();
  return rows;
}
