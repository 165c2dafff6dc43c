/** What the model says in one turn. */
export interface Answer {
  readonly id: string;
  readonly text: string;
  readonly calls: readonly { readonly id: string; readonly name: string; readonly json: string }[];
  readonly inputTokens: number;
  /** A part of the input. */
  readonly cachedTokens: number;
  readonly outputTokens: number;
}

/** An answer as the server-sent events of OpenAI chat completions. */
export function openAiStream({ id, text, calls, inputTokens, cachedTokens, outputTokens }: Answer): string {
  const toolCalls = calls.map((call, index) => ({
    index,
    id: call.id,
    type: "function",
    function: { name: call.name, arguments: call.json },
  }));
  const delta = { role: "assistant", content: text, ...(calls.length > 0 && { tool_calls: toolCalls }) };
  const chunks = [
    { choices: [{ index: 0, delta, finish_reason: null }] },
    {
      choices: [{ index: 0, delta: {}, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }],
      usage: {
        prompt_tokens: inputTokens,
        prompt_tokens_details: { cached_tokens: cachedTokens },
        completion_tokens: outputTokens,
      },
    },
  ];
  const lines = chunks.map((chunk) => JSON.stringify({ id, object: "chat.completion.chunk", ...chunk }));
  return [...lines, "[DONE]"].map((line) => `data: ${line}\n\n`).join("");
}

/** An answer as the server-sent events of Anthropic messages. */
export function anthropicStream({ id, text, calls, inputTokens, cachedTokens, outputTokens }: Answer): string {
  const blocks = [
    ...(text ? [{ start: { type: "text", text: "" }, delta: { type: "text_delta", text } }] : []),
    ...calls.map((call) => ({
      start: { type: "tool_use", id: call.id, name: call.name, input: {} },
      delta: { type: "input_json_delta", partial_json: call.json },
    })),
  ];
  const usage = {
    input_tokens: inputTokens - cachedTokens,
    cache_read_input_tokens: cachedTokens,
    output_tokens: outputTokens,
  };
  const events = [
    { type: "message_start", message: { id, type: "message", role: "assistant", content: [], usage } },
    ...blocks.flatMap(({ start, delta }, index) => [
      { type: "content_block_start", index, content_block: start },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
  return namedEvents(events);
}

/** An answer as the server-sent events of OpenAI Responses. */
export function responsesStream({ id, text, calls, inputTokens, cachedTokens, outputTokens }: Answer): string {
  const message = { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] };
  const output = [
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
    input_tokens_details: { cached_tokens: cachedTokens },
    output_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
  };
  return namedEvents([
    ...output.flatMap((item, at) =>
      ["added", "done"].map((step) => ({ type: `response.output_item.${step}`, output_index: at, item })),
    ),
    { type: "response.completed", response: { id, status: "completed", output, usage } },
  ]);
}

function namedEvents(events: readonly { readonly type: string; readonly [field: string]: unknown }[]): string {
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}
