export interface Progress {
  readonly filesDone: number;
  readonly files: number;
  readonly bytesDone: number;
  readonly bytes: number;
}

export const NO_PROGRESS: Progress = { filesDone: 0, files: 0, bytesDone: 0, bytes: 0 };

export function percentDone({ bytesDone, bytes }: Progress): number {
  return bytes === 0 ? 0 : Math.floor(100 * Math.min(1, bytesDone / bytes));
}

/** Repainting for every chunk would cost more than the reading. */
export function atEachPercent(report: (progress: Progress) => void): (progress: Progress) => void {
  let last: number | undefined;
  return (progress) => {
    if (percentDone(progress) !== last) report(progress);
    last = percentDone(progress);
  };
}
