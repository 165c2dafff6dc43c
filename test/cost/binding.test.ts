import { expect, test } from "vitest";
import { isKnownToBind } from "../../src/cost/providers.ts";
import { droppedThinking } from "../../src/history/thinking.ts";

const binds = (id, more = {}) => isKnownToBind({ id, api: "openai-completions", ...more });

test("the newest models are known by any provider's spelling", () => {
  const bound = [
    "claude-opus-5-5",
    "anthropic/claude-haiku-5.5:batch",
    "global.anthropic.claude-fable-5-1",
    "claude-sonnet-6",
    "claude-opus-5-5-20261101",
    "~anthropic/claude-opus-latest",
    "openai/gpt-6.2-sol",
  ];
  expect(bound.filter((id) => !binds(id))).toEqual([]);
  expect(binds("arn:aws:bedrock:profile/abc", { name: "Claude Opus 5.6" })).toBe(true);
});

test("earlier ones are not, whatever numbers follow their name", () => {
  const free = [
    "claude-opus-4-6",
    "claude-fable-5",
    "claude-sonnet-5-20260701",
    "claude-3-5-sonnet-20241022",
    "claude-3-7-sonnet-latest",
    "gpt-6.1-sol",
    "gpt-35-turbo",
    "gpt-oss-120b",
  ];
  expect(free.filter((id) => binds(id))).toEqual([]);
  expect(binds("gpt-6-sol", { api: "openai-responses", compat: { supportsMidConvoEffort: true } })).toBe(false);
});

test("reasoning that was dropped for another model's sake shows no binding", () => {
  const transformations = ["prefix_mismatch", "model_mismatch"].map((reason) => ({ type: "reasoning", reason }));
  expect(
    droppedThinking({ diagnostics: [{ type: "openai_input_transformations", details: { transformations } }] }),
  ).toBe(1);
});
