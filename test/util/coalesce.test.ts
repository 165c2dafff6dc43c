import { expect, onTestFinished, test, vi } from "vitest";
import { coalesced } from "../../src/util/coalesce.ts";

test("the last call of a long burst is answered", async () => {
  let [value, seen] = [0, 0];
  const soon = coalesced(() => {
    seen = value;
  });
  while (value < 100) {
    value++;
    await soon();
  }
  await vi.waitFor(() => expect(seen).toBe(100));
});

test("a task that always asks for another run yields, and dies down", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const task = vi.fn(() => soon());
  const soon = coalesced(task);
  soon();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(task.mock.calls.length).toBeLessThan(500);
});
