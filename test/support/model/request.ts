// biome-ignore lint/suspicious/noExplicitAny: tests look freely into JSON that other programs wrote
export type Json = any;

/** One request as the model received it, read the same way for both wire formats. */
export interface ModelRequest {
  readonly raw: string;
  readonly body: Json;
  /** The names that the model may call, in order, after any mid-conversation additions and removals. */
  readonly tools: string[];
  /** Every declaration that the request carries, also one that was withdrawn mid-conversation. */
  readonly declarations: Declaration[];
  /** All system and developer text. */
  readonly system: string;
  /** Every tool result in the conversation, oldest first. */
  readonly toolResults: ToolResult[];
}

interface Declaration {
  readonly name: string;
  readonly description: string;
  readonly parameters: Json;
}

interface ToolResult {
  readonly name: string;
  readonly text: string;
  /** Only the Anthropic format says. */
  readonly isError?: boolean;
}

const blocksOf = (content: Json): Json[] => (Array.isArray(content) ? content : []);

export function textOf(content: Json): string {
  if (typeof content === "string") return content;
  return blocksOf(content)
    .flatMap((block) => block.text ?? [])
    .join("\n");
}

function declarationOf(tool: Json): Declaration {
  const { name, description, parameters, input_schema } = tool.function ?? tool;
  return { name, description, parameters: parameters ?? input_schema };
}

function toolResultsOf(messages: Json[]): ToolResult[] {
  const names = new Map<string, string>();
  const results: ToolResult[] = [];
  for (const message of messages) {
    for (const call of message.tool_calls ?? []) names.set(call.id, call.function.name);
    if (message.role === "tool") {
      results.push({ name: names.get(message.tool_call_id) ?? "", text: textOf(message.content) });
    }
    for (const block of blocksOf(message.content)) {
      if (block.type === "tool_use") names.set(block.id, block.name);
      if (block.type !== "tool_result") continue;
      results.push({ name: names.get(block.tool_use_id) ?? "", text: textOf(block.content), isError: block.is_error });
    }
  }
  return results;
}

/** Reads a request body in the OpenAI completions or the Anthropic messages format. Of the others, only a part. */
export function parseRequest(raw: string): ModelRequest {
  const body = JSON.parse(raw);
  const messages: Json[] = body.messages ?? body.input ?? body.context.messages;
  // With native tool changes Pi sends a deferred placeholder, which is no tool.
  const declarations = blocksOf(body.tools)
    .filter((tool) => !tool.defer_loading)
    .map(declarationOf);
  const callable = new Set(declarations.map(({ name }) => name));
  for (const block of messages.flatMap((message) => blocksOf(message.content))) {
    if (block.type === "tool_removal") callable.delete(block.tool.name);
    if (block.type !== "tool_addition") continue;
    declarations.push(declarationOf(block.tool.definition));
    callable.add(block.tool.definition.name);
  }
  const instructions = messages.filter(({ role }) => role === "system" || role === "developer");
  const system = [body.system, ...instructions.map(({ content }) => content)].map(textOf).filter(Boolean).join("\n");
  return { raw, body, tools: [...callable], declarations, system, toolResults: toolResultsOf(messages) };
}
