import type { Json, ModelRequest } from "./model/request.ts";

/** The characters of every declaration in a request whose name starts with `prefix`, as they are on the wire. */
export function declaredChars({ body }: ModelRequest, prefix = ""): number {
  const blocks: Json[] = body.messages.flatMap(({ content }: Json) => (Array.isArray(content) ? content : []));
  const added = blocks.filter(({ type }) => type === "tool_addition").map(({ tool }) => tool.definition);
  return [...(body.tools ?? []), ...added]
    .filter((tool) => !tool.defer_loading && (tool.function ?? tool).name.startsWith(prefix))
    .reduce((sum, { cache_control: _marker, ...tool }) => sum + JSON.stringify(tool).length, 0);
}
