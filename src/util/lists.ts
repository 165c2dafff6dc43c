export function sum(numbers: Iterable<number>): number {
  let total = 0;
  for (const number of numbers) total += number;
  return total;
}

/** Whether two lists hold the very same things in the same order. */
export function sameItems(a: readonly unknown[], b: readonly unknown[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

/** Orders by one field, the same in every locale. */
export function by<Field extends string>(field: Field): (a: Record<Field, string>, b: Record<Field, string>) => number {
  return (a, b) => Number(a[field] > b[field]) - Number(a[field] < b[field]);
}
