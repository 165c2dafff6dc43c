import { LIMITS } from "../../policy/limits.ts";

const NEWLINE = 0x0a;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const [OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY] = [0x7b, 0x7d, 0x5b, 0x5d];
/** Longer than any name or path. */
const LONGEST_STRING = 4096;
/** Where tools and extensions store what they like. */
const BULKY_KEY = /"(details|data|parameters|arguments)"\s*:\s*$/;
/** A script's details list the calls that Pi's own record has no room for. Their texts are the bulk there. */
const SCRIPT_RESULT = '"toolName":"codemode"';
const CALL_TEXT_KEY = /"(args|error)":"$/;
const KEY_BYTES = 16;

/**
 * Splits JSON Lines, and empties long strings and bulky values as they stream past.
 * A line that holds a 100 MB image comes out as a few hundred bytes, with the fields after the image intact.
 */
export class LineOutliner {
  readonly #kept = Buffer.allocUnsafe(LIMITS.sessionOutlineBytes);
  readonly #decoder = new TextDecoder();
  #length = 0;
  /** Where the open string's text starts in `#kept`, or -1 outside a string. */
  #stringStart = -1;
  #escaped = false;
  #emptyingString = false;
  /** How deep we are inside a value that is being emptied. */
  #bulkDepth = 0;
  #inScriptDetails = false;

  /** The lines that this chunk completes. One whose outline is past the limit is cut short, so it does not parse. */
  push(chunk: Uint8Array): string[] {
    const lines: string[] = [];
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at] as number;
      if (byte === NEWLINE) lines.push(this.flush());
      else if (this.#stringStart >= 0) this.#inString(byte);
      else this.#betweenStrings(byte);
    }
    return lines;
  }

  /** Ends the current line. */
  flush(): string {
    const line = this.#decoder.decode(this.#kept.subarray(0, this.#length));
    this.#length = this.#bulkDepth = 0;
    this.#stringStart = -1;
    this.#escaped = this.#emptyingString = this.#inScriptDetails = false;
    return line;
  }

  #inString(byte: number): void {
    if (byte === QUOTE && !this.#escaped) {
      this.#stringStart = -1;
      this.#emptyingString = false;
    } else if (this.#length - this.#stringStart >= LONGEST_STRING) {
      this.#length = this.#stringStart;
      this.#emptyingString = true;
    }
    this.#escaped = byte === BACKSLASH && !this.#escaped;
    if (!this.#emptyingString) this.#keep(byte);
  }

  #betweenStrings(byte: number): void {
    const opens = byte === OPEN_OBJECT || byte === OPEN_ARRAY;
    const startsBulk = opens && (this.#bulkDepth > 0 || this.#opensBulk());
    if (this.#bulkDepth > 0 && (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY)) this.#bulkDepth--;
    this.#keep(byte);
    if (startsBulk) this.#bulkDepth++;
    if (byte !== QUOTE) return;
    this.#stringStart = this.#length;
    this.#emptyingString = this.#inScriptDetails && CALL_TEXT_KEY.test(this.#lastBytes());
  }

  #opensBulk(): boolean {
    const key = BULKY_KEY.exec(this.#lastBytes())?.[1];
    if (key !== "details") return key !== undefined;
    this.#inScriptDetails = this.#kept.subarray(0, this.#length).includes(SCRIPT_RESULT);
    return !this.#inScriptDetails;
  }

  #lastBytes(): string {
    return this.#kept.toString("latin1", Math.max(0, this.#length - KEY_BYTES), this.#length);
  }

  #keep(byte: number): void {
    if (this.#bulkDepth === 0 && this.#length < this.#kept.length) this.#kept[this.#length++] = byte;
  }
}
