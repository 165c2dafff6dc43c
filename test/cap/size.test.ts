import { expect, test } from "vitest";
import { readSize } from "../../src/features/cap/size.ts";

test.for(["150k", "150K", "150,000", "150_000", "150000", "0.15m", ".15M"])("%s is 150,000 tokens", (word) => {
  expect(readSize(word)).toBe(150_000);
});

test.for(["banana", "-5", "150.000", "1,5m", "15,00", "1e5", "150kb", "k", ""])("%j is refused", (word) => {
  expect(() => readSize(word)).toThrow("Write it as 150k");
});
