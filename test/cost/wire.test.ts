import { normalizeContext } from "@earendil-works/pi-ai";
import { expect, onTestFinished, test } from "vitest";
import { Pricer } from "../../src/cost/pricer.ts";
import { changeStyle } from "../../src/cost/wire.ts";
import { ModelServer } from "../support/model/server.ts";

const tool = (name) => ({
  name,
  description: 'Finds "things".\nQuickly.',
  parameters: { type: "object", title: "Query", properties: { text: { type: "string" } }, additionalProperties: false },
});
const user = { role: "user", content: "hi", timestamp: 1 };
const system = (change) => ({ role: "system", content: "", timestamp: 1, ...change });

/** The model, and the body that Pi's own code builds for it. Nothing is sent. */
async function payloadOf(api, compat, messages) {
  const server = await ModelServer.start();
  onTestFinished(() => server.close());
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const model = {
    id: "m",
    api,
    provider: "local",
    baseUrl: server.url,
    input: ["text"],
    maxTokens: 9,
    contextWindow: 999,
    cost,
    compat,
  };
  const { stream } = await import(`../../node_modules/@earendil-works/pi-ai/dist/api/${api}.js`);
  let body: string | undefined;
  const onPayload = (payload) => {
    body = JSON.stringify(payload);
    throw new Error("Recorded");
  };
  const { errorMessage } = await stream(model, normalizeContext({ messages }), {
    apiKey: "unused",
    onPayload,
  }).result();
  expect(errorMessage).toContain("Recorded");
  return { model, body };
}

test.each([
  ["openai-completions", {}],
  ["openai-completions", { supportsStrictMode: true }],
  ["anthropic-messages", {}],
  ["anthropic-messages", { supportsEagerToolInputStreaming: false }],
  ["openai-responses", {}],
  ["openai-responses", { supportsStrictMode: true }],
  ["google-generative-ai", {}],
  ["mistral-conversations", {}],
])("a declaration for %s with %j has the size that Pi sends", async (api, compat) => {
  const one = await payloadOf(api, compat, [system({ toolsAdded: [tool("a")] }), user]);
  const two = await payloadOf(api, compat, [system({ toolsAdded: [tool("find"), tool("a")] }), user]);
  const declared = new Pricer({ model: one.model }).declarationChars(tool("find"));
  expect(declared + ",".length).toBe(two.body.length - one.body.length);
});

const later = { supportsMidConvoSystemMessages: true };

test.each([
  ["openai-completions", {}],
  ["openai-completions", later],
  ["openai-completions", { ...later, supportsMidConvoToolAdditions: true }],
  ["anthropic-messages", { supportsMidConvoToolChanges: true }],
  ["anthropic-messages", later],
  ["anthropic-messages", { ...later, supportsMidConvoToolChanges: true }],
  ["openai-responses", { supportsToolSearch: true }],
  ["openai-responses", { ...later, supportsToolSearch: true }],
  ["openai-responses", { ...later, supportsAdditionalTools: true }],
])("%s with %j changes tools in the style that we assume", async (api, compat) => {
  const start = [system({ toolsAdded: [tool("kept"), tool("dropped")] }), user];
  const removal = await payloadOf(api, compat, [...start, system({ toolsRemoved: [{ name: "dropped" }] }), user]);
  const addition = await payloadOf(api, compat, [...start, system({ toolsAdded: [tool("added")] }), user]);
  const keepsRemoved = removal.body.split("Quickly").length === 3;
  const appendsAdded = !JSON.stringify(JSON.parse(addition.body).tools ?? []).includes("added");
  expect(changeStyle(removal.model)).toBe(keepsRemoved ? "append" : appendsAdded ? "append-additions" : "rewrite");
});
