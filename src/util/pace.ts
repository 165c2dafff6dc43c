const LONGEST_HOLD_MS = 10;

/** Calls `visit` for each item, and lets the event loop run whenever that has held it for a while. */
export async function eachInTurn<Item>(items: Iterable<Item>, visit: (item: Item) => void): Promise<void> {
  let since = performance.now();
  for (const item of items) {
    visit(item);
    if (performance.now() - since < LONGEST_HOLD_MS) continue;
    await new Promise(setImmediate);
    since = performance.now();
  }
  await new Promise(setImmediate);
}
