export interface Row {
  readonly name: string;
  readonly figure?: string;
  readonly ratio?: string;
  readonly target?: string;
  readonly met?: boolean;
}

export const HEADING: Row = { name: "Measure", figure: "Measured", ratio: "Ratio", target: "Target" };

/** How much longer ten times the tools or entries may take. */
const MOST_GROWTH = 12;

export function formatRow({ name, figure = "", ratio = "", target = "", met }: Row): string {
  const verdict = met === undefined ? "" : met ? "met" : "MISSED";
  return `${name.padEnd(58)} ${figure.padStart(13)}  ${ratio.padEnd(32)} ${target.padEnd(13)} ${verdict}`.trimEnd();
}

export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}

export const median = (values: readonly number[]): number => quantile(values, 0.5);

export const ms = (value: number): string => `${value.toFixed(value < 20 ? 1 : 0)} ms`;

export const times = (ratio: number): string => `${ratio.toFixed(ratio < 3 ? 2 : 1)}×`;

/** The median ratio of samples that were taken side by side, which cancels a machine's slow spells. */
export function pairedRatio(samples: readonly number[], baseline: readonly number[]): number {
  return median(samples.map((sample, round) => sample / baseline[round]));
}

/** A time, set against the same work at a tenth of the size. */
export function scaledRow(name: string, full: number, tenth: number, mostMs?: number): Row {
  return {
    name,
    figure: ms(full),
    ratio: `${times(full / tenth)} a tenth (${ms(tenth)})`,
    target: [mostMs && `${mostMs} ms`, `${MOST_GROWTH}×`].filter(Boolean).join(", "),
    met: full <= (mostMs ?? Infinity) && full / tenth <= MOST_GROWTH,
  };
}

/** Runs each contender once a round, with a different one first each time. Gives each one's samples. */
export async function alternate<T>(rounds: number, ...contenders: ((round: number) => Promise<T>)[]): Promise<T[][]> {
  const samples = contenders.map((): T[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const turn of contenders.keys()) {
      const index = (round + turn) % contenders.length;
      samples[index].push(await contenders[index](round));
    }
  }
  return samples;
}
