/** What a project's recent sessions say about its tools. */
export interface Usage {
  /** Sound sessions in which the model was asked something. */
  readonly sessions: number;
  /** Files that were left unread because there are enough newer ones. */
  readonly older: number;
  readonly damaged: readonly { readonly path: string; readonly cause: string }[];
  /** By tool name: in how many sessions it was sent, and how often it was called. */
  readonly sent: ReadonlyMap<string, number>;
  readonly calls: ReadonlyMap<string, number>;
}

export interface Progress {
  readonly filesDone: number;
  readonly files: number;
  readonly bytesDone: number;
  readonly bytes: number;
}

export function shareDone({ bytesDone, bytes }: Progress): number {
  return bytes === 0 ? 0 : Math.min(1, bytesDone / bytes);
}
