import type { Scope } from "../../policy/pins.ts";

export interface Definition {
  readonly usage: string;
  readonly command: string;
  readonly args: readonly string[];
  readonly input: "arg" | "stdin";
  readonly description?: string;
  readonly output?: string;
  readonly deferLoading: boolean;
  readonly yieldTimeMs?: number;
}

/** An error names its file and line. */
export type Parsed =
  | { readonly definition: Definition; readonly error?: undefined }
  | { readonly definition?: undefined; readonly error: string };

export interface DefinitionFile {
  /** The file's name without `.toml`. */
  readonly name: string;
  readonly path: string;
  readonly scope: Scope;
}

export type LoadedFile = DefinitionFile & Parsed;

/** The longest delay that a timer takes. */
export const LONGEST_DELAY_MS = 2 ** 31 - 1;
