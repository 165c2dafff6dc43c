import { type IPty, spawn } from "@lydell/node-pty";
import xterm, { type Terminal } from "@xterm/headless";
import { encodeKey } from "./keys.ts";
import { type Closable, type Launch, stop } from "./launch.ts";
import { matches, type TextMatcher, until } from "./wait.ts";

export interface TerminalOptions {
  readonly cols?: number;
  readonly rows?: number;
  readonly mode?: "fullscreen" | "regular";
  readonly args?: string[];
  /** False where Pi asks something before it starts, such as project trust. */
  readonly waitForStart?: boolean;
}

/** A place on the screen, counted from 0. */
interface Position {
  readonly x: number;
  readonly y: number;
}

/** A colour is `#rrggbb`, a palette index, or `undefined` for the terminal's default. */
interface Cell {
  readonly text: string;
  readonly color: string | number | undefined;
  readonly background: string | number | undefined;
  readonly bold: boolean;
  readonly dim: boolean;
  readonly inverse: boolean;
  readonly underline: boolean;
}

function colorOf(value: number, isRgb: boolean): string | number | undefined {
  if (isRgb) return `#${value.toString(16).padStart(6, "0")}`;
  return value < 0 ? undefined : value;
}

/** Pi's real interface on a pseudo-terminal. Input returns at once: follow it with `waitFor`. */
export class TerminalPi implements Closable {
  /** Every byte that Pi has written, escapes included. */
  output = "";
  hasExited = false;
  readonly exited: Promise<{ exitCode: number; signal?: number }>;
  readonly #pty: IPty;
  readonly #emulator: Terminal;
  #unparsedChunks = 0;

  constructor({ command = process.execPath, args, cwd, env }: Launch, { cols = 100, rows = 30 }: TerminalOptions) {
    this.#emulator = new xterm.Terminal({ cols, rows, allowProposedApi: true });
    this.#pty = spawn(command, args, {
      cols,
      rows,
      cwd,
      env: { TERM: "xterm-256color", COLORTERM: "truecolor", ...env },
    });
    this.#pty.onData((data) => {
      this.output += data;
      this.#unparsedChunks++;
      this.#emulator.write(data, () => this.#unparsedChunks--);
    });
    // Pi queries the terminal at start-up and waits for the answers.
    this.#emulator.onData((data) => this.write(data));
    this.exited = new Promise((resolve) => {
      this.#pty.onExit((exit) => {
        this.hasExited = true;
        resolve(exit);
      });
    });
  }

  get pid(): number {
    return this.#pty.pid;
  }

  /** Sends raw bytes. */
  write(data: string): void {
    if (!this.hasExited) this.#pty.write(data);
  }

  type(text: string): void {
    this.write(text);
  }

  /** Presses keys by name: `enter`, `escape`, `down`, `pageUp`, `home`, `ctrl+s`, `shift+tab`, `x`. */
  press(...keys: string[]): void {
    for (const key of keys) this.write(encodeKey(key));
  }

  paste(text: string): void {
    this.write(`\x1b[200~${text}\x1b[201~`);
  }

  /** Enters a line in Pi's editor. It is pasted, so no completion popup opens to take the Enter. */
  submit(line: string): void {
    this.paste(line);
    this.press("enter");
  }

  /** Turns the wheel, by default over the middle of the screen. */
  wheel(direction: "up" | "down", notches = 1, at?: Position): void {
    const { x, y } = at ?? { x: this.#emulator.cols >> 1, y: this.#emulator.rows >> 1 };
    this.write(`\x1b[<${direction === "up" ? 64 : 65};${x + 1};${y + 1}M`.repeat(notches));
  }

  resize(cols: number, rows: number): void {
    this.#emulator.resize(cols, rows);
    this.#pty.resize(cols, rows);
  }

  /** The visible rows, without trailing spaces. */
  lines(): string[] {
    return Array.from({ length: this.#emulator.rows }, (_, y) => this.#row(y)?.translateToString().trimEnd() ?? "");
  }

  screen(): string {
    return this.lines().join("\n").trimEnd();
  }

  /** Waits for a finished frame that matches, and gives it. A failure shows the screen. */
  async waitFor(wanted: TextMatcher, timeoutMs?: number): Promise<string> {
    const explain = (): string => `${wanted} on this screen:\n${this.screen()}`;
    const check = (): { screen: string } | undefined => {
      if (this.#unparsedChunks > 0) return undefined;
      const screen = this.screen();
      if (!this.#emulator.modes.synchronizedOutputMode && matches(screen, wanted)) return { screen };
      if (this.hasExited) throw new Error(`Pi exited before ${explain()}`);
      return undefined;
    };
    return (await until(check, explain, timeoutMs)).screen;
  }

  /** Waits until the screen no longer matches. */
  waitForGone(unwanted: string | RegExp): Promise<string> {
    const isGone = (screen: string): boolean => !matches(screen, unwanted);
    return this.waitFor(Object.assign(isGone, { toString: () => `the end of ${unwanted}` }));
  }

  /** The cell where `text` first starts. Throws if it is not on the screen. */
  find(text: string): Position {
    const y = this.lines().findIndex((line) => line.includes(text));
    const row = y < 0 ? undefined : this.#row(y);
    for (let x = 0; row && x < row.length; x++) {
      if (row.getCell(x)?.getWidth() && row.translateToString(false, x).startsWith(text)) return { x, y };
    }
    throw new Error(`${text} is not on this screen:\n${this.screen()}`);
  }

  /** How the cell at a position, or the first cell of some text, looks. */
  cell(at: Position | string): Cell {
    const { x, y } = typeof at === "string" ? this.find(at) : at;
    const cell = this.#row(y)?.getCell(x);
    if (!cell) throw new Error(`There is no cell at ${x}, ${y}`);
    return {
      text: cell.getChars(),
      color: colorOf(cell.getFgColor(), cell.isFgRGB()),
      background: colorOf(cell.getBgColor(), cell.isBgRGB()),
      bold: Boolean(cell.isBold()),
      dim: Boolean(cell.isDim()),
      inverse: Boolean(cell.isInverse()),
      underline: Boolean(cell.isUnderline()),
    };
  }

  /** The terminal's own cursor, where an input method opens its window. */
  cursor(): Position {
    const { cursorX, cursorY } = this.#emulator.buffer.active;
    return { x: cursorX, y: cursorY };
  }

  kill(signal: NodeJS.Signals): void {
    if (!this.hasExited) this.#pty.kill(signal);
  }

  async close(): Promise<void> {
    await stop(this, this.exited);
  }

  #row(y: number): ReturnType<Terminal["buffer"]["active"]["getLine"]> {
    const { active } = this.#emulator.buffer;
    return active.getLine(active.baseY + y);
  }
}
