/** What the model says in one turn. */
export interface Said {
  readonly id: string;
  readonly text: string;
  readonly calls: readonly { readonly id: string; readonly name: string; readonly json: string }[];
  /** The tokens of its reasoning and what the client sees of that, in place of the provider's usual ones. */
  readonly thinks?: number;
  readonly summary?: string;
  /** The tokens of output to bill, in place of those that the provider would count. */
  readonly billedOutput?: number;
}

/** The same, with what the provider reports. */
export interface Answer extends Said {
  readonly thinking?: { readonly summary: string; readonly signature: string; readonly tokens: number };
  readonly inputTokens: number;
  /** Parts of the input. */
  readonly cachedTokens: number;
  readonly writtenTokens?: number;
  readonly areWrittenForAnHour?: boolean;
  readonly outputTokens: number;
  readonly droppedThinking?: number;
}

/** An answer as the server-sent events of OpenAI chat completions. */
export function openAiStream(answer: Answer): string {
  const { id, text, calls, thinking, inputTokens, cachedTokens, writtenTokens = 0, outputTokens } = answer;
  const toolCalls = calls.map((call, index) => ({
    index,
    id: call.id,
    type: "function",
    function: { name: call.name, arguments: call.json },
  }));
  const reasoning = thinking && {
    reasoning: thinking.summary,
    reasoning_details: [{ type: "reasoning.text", text: thinking.summary, signature: thinking.signature }],
  };
  const delta = { role: "assistant", ...reasoning, content: text, ...(calls.length > 0 && { tool_calls: toolCalls }) };
  const chunks = [
    { choices: [{ index: 0, delta, finish_reason: null }] },
    {
      choices: [{ index: 0, delta: {}, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }],
      usage: {
        prompt_tokens: inputTokens,
        prompt_tokens_details: { cached_tokens: cachedTokens, cache_write_tokens: writtenTokens },
        completion_tokens: outputTokens,
      },
    },
  ];
  const lines = chunks.map((chunk) => JSON.stringify({ id, object: "chat.completion.chunk", ...chunk }));
  return [...lines, "[DONE]"].map((line) => `data: ${line}\n\n`).join("");
}

/** An answer as the server-sent events of Anthropic messages. */
export function anthropicStream(answer: Answer): string {
  const { id, text, calls, thinking, inputTokens, cachedTokens, writtenTokens = 0, outputTokens } = answer;
  const thought = thinking && {
    start: { type: "thinking", thinking: "", signature: "" },
    deltas: [
      { type: "thinking_delta", thinking: thinking.summary },
      { type: "signature_delta", signature: thinking.signature },
    ],
  };
  const blocks = [
    ...(thought ? [thought] : []),
    ...(text ? [{ start: { type: "text", text: "" }, deltas: [{ type: "text_delta", text }] }] : []),
    ...calls.map((call) => ({
      start: { type: "tool_use", id: call.id, name: call.name, input: {} },
      deltas: [{ type: "input_json_delta", partial_json: call.json }],
    })),
  ];
  const usage = {
    input_tokens: inputTokens - cachedTokens - writtenTokens,
    cache_read_input_tokens: cachedTokens,
    cache_creation_input_tokens: writtenTokens,
    cache_creation: { ephemeral_1h_input_tokens: answer.areWrittenForAnHour ? writtenTokens : 0 },
    output_tokens: outputTokens,
  };
  const dropped = Array(answer.droppedThinking ?? 0).fill({
    type: "thinking_dropped",
    reason: "prefix_binding_mismatch",
  });
  const message = { id, type: "message", role: "assistant", content: [], usage, input_transformations: dropped };
  const events = [
    { type: "message_start", message },
    ...blocks.flatMap(({ start, deltas }, index) => [
      { type: "content_block_start", index, content_block: start },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
  return namedEvents(events);
}

/** An answer as the server-sent events of OpenAI Responses. */
export function responsesStream(answer: Answer): string {
  const { id, text, calls, thinking, inputTokens, cachedTokens, writtenTokens = 0, outputTokens } = answer;
  const message = { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] };
  const reasoning = thinking && {
    type: "reasoning",
    id: `rs_${id}`,
    summary: [{ type: "summary_text", text: thinking.summary }],
    encrypted_content: thinking.signature,
  };
  const dropped = Array(answer.droppedThinking ?? 0).fill({
    type: "reasoning",
    action: "removed",
    reason: "prefix_mismatch",
  });
  const output = [
    ...(reasoning ? [reasoning] : []),
    ...(text ? [message] : []),
    ...calls.map(({ id, name, json }) => ({
      type: "function_call",
      id: `fc_${id}`,
      call_id: id,
      name,
      arguments: json,
    })),
  ];
  const usage = {
    input_tokens: inputTokens,
    input_tokens_details: { cached_tokens: cachedTokens, cache_write_tokens: writtenTokens },
    output_tokens: outputTokens,
    output_tokens_details: { reasoning_tokens: thinking?.tokens ?? 0 },
    total_tokens: inputTokens + outputTokens,
  };
  return namedEvents([
    ...output.flatMap((item, at) =>
      ["added", "done"].map((step) => ({ type: `response.output_item.${step}`, output_index: at, item })),
    ),
    {
      type: "response.completed",
      response: { id, status: "completed", output, usage, input_transformations: dropped },
    },
  ]);
}

/** An answer as the server-sent events of Pi's own format, which Radius speaks. Its server works out the price. */
export function piStream({ text, calls, inputTokens, outputTokens }: Answer): string {
  const parts = [
    ...(text ? [{ kind: "text", start: {}, end: { content: text } }] : []),
    ...calls.map(({ id, name, json }) => ({
      kind: "toolcall",
      start: { id, toolName: name },
      end: { toolCall: { type: "toolCall", id, name, arguments: JSON.parse(json) } },
    })),
  ];
  const tokens = { input: inputTokens, output: outputTokens, cacheRead: 0, cacheWrite: 0 };
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 };
  const usage = { ...tokens, totalTokens: inputTokens + outputTokens, cost };
  return namedEvents([
    { type: "start" },
    ...parts.flatMap(({ kind, start, end }, contentIndex) => [
      { type: `${kind}_start`, contentIndex, ...start },
      { type: `${kind}_end`, contentIndex, ...end },
    ]),
    { type: "done", reason: calls.length > 0 ? "toolUse" : "stop", usage },
  ]);
}

function namedEvents(events: readonly { readonly type: string; readonly [field: string]: unknown }[]): string {
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}
