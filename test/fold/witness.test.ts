import { normalizeContext } from "@earendil-works/pi-ai";
import { expect, test } from "vitest";
import { Witness } from "../../src/features/fold/witness.ts";
import { Timeline } from "../../src/history/timeline.ts";

const FORMATS = [
  "anthropic-messages",
  "bedrock-converse-stream",
  "google-generative-ai",
  "google-interactions",
  "mistral-conversations",
  "openai-completions",
  "openai-responses",
  "pi-messages",
];
const NO_USAGE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, totalTokens: 0, cost: { total: 0 } };

function conversation({ api, provider, id }, secret) {
  const call = {
    type: "toolCall",
    id: "call12345",
    name: "bash",
    arguments: { command: `echo "${secret}"`, timeout: 5 },
  };
  const content = [" first \ud83d part\n", `${secret} second`].map((text) => ({ type: "text", text }));
  return [
    { role: "user", content: "Go.", timestamp: 1 },
    {
      role: "assistant",
      api,
      provider,
      model: id,
      content: [call],
      stopReason: "toolUse",
      usage: NO_USAGE,
      timestamp: 2,
    },
    { role: "toolResult", toolCallId: call.id, toolName: "bash", content, isError: true, timestamp: 3 },
  ];
}

/** Pi's own conversion. The request is stopped before it leaves. */
async function payloadOf(model, messages) {
  const { stream } = await import(`@earendil-works/pi-ai/api/${model.api}`);
  const payloads = [];
  const onPayload = (made) => {
    payloads.push(made);
    throw new Error("Stopped");
  };
  const env = { AWS_REGION: "local", AWS_BEDROCK_SKIP_AUTH: "1" };
  const { errorMessage } = await stream(model, normalizeContext({ messages }), {
    apiKey: "unused",
    headers: { authorization: "unused" },
    onPayload,
    env,
  }).result();
  expect(errorMessage).toContain("Stopped");
  return payloads[0];
}

test.for(FORMATS)("on %s only another extension's change counts as one", async (api) => {
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const model = {
    api,
    provider: "local",
    id: "m",
    name: "m",
    baseUrl: "http://127.0.0.1:1",
    input: ["text"],
    cost,
    maxTokens: 99,
  };
  const stored = conversation(model, "hunter2");
  const recorded = async (sent) => {
    const entries = [];
    const witness = new Witness(({ data }) => entries.push(data));
    witness.noticeRequest(
      new Timeline().extend(stored.map((message, at) => ({ type: "message", id: `e${at}`, message }))),
      stored,
      true,
    );
    witness.noticeEdit([]);
    witness.noticePayload(await payloadOf(model, sent));
    return entries;
  };
  expect(await recorded(stored)).toEqual([]);
  expect(await recorded(conversation(model, "***"))).toMatchObject([{ unseen: ["e2"], calls: ["e2"] }]);
});
