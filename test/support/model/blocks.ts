import { createHash } from "node:crypto";
import type { Json } from "./request.ts";

/** A piece of a request, as a provider counts and caches it. */
export interface Block {
  /** What the model reads of it. */
  readonly text: string;
  /** Whose it is: `tool` for a declaration, `system`, `user` (results too) or `assistant`. */
  readonly role: string;
  /** Its images, in base64. */
  readonly images: readonly string[];
  /** Set on reasoning, which the provider reads from this and not from its summary. */
  readonly signature?: string;
  readonly isMarked: boolean;
}

const listOf = (value: Json): Json[] => (typeof value === "string" ? [{ text: value }] : (value ?? []));

/** A request's blocks in the order in which they are cached: tools, prompt, conversation. */
export function blocksOf(body: Json): Block[] {
  const tools = listOf(body.tools).map(({ cache_control, ...tool }) => ({ text: JSON.stringify(tool), cache_control }));
  return [
    ...tools.map((tool) => blockOf("tool", tool)),
    ...listOf(body.system).map((part) => blockOf("system", part)),
    ...listOf(body.messages ?? body.input).flatMap(blocksOfMessage),
  ];
}

function blocksOfMessage(message: Json): Block[] {
  if (!message.role || message.type === "additional_tools")
    return [blockOf(/output$/.test(message.type) ? "user" : "assistant", message)];
  const role = { tool: "user", developer: "system" }[message.role as string] ?? message.role;
  const parts = [...listOf(message.reasoning_details), ...listOf(message.content), ...listOf(message.tool_calls)];
  return parts.map((part) => blockOf(role, part));
}

function blockOf(role: string, part: Json): Block {
  const { cache_control: marker, ...content } = part;
  const signature = content.signature ?? content.encrypted_content;
  const inner = listOf(content.content ?? content.output);
  const images = [content, ...inner].flatMap((each) => imageOf(each) ?? []);
  const text = signature || imageOf(content) ? "" : textOf(content, inner);
  return { role, text, images, signature, isMarked: marker !== undefined };
}

function imageOf({ source, image_url: url }: Json): string | undefined {
  return source?.data ?? (url?.url ?? url)?.split(",")[1];
}

function textOf(content: Json, inner: Json[]): string {
  const call = content.function ?? content;
  if (call.name) return call.name + (call.arguments ?? JSON.stringify(call.input));
  if (inner.length > 0) return inner.map(({ text }) => text ?? "").join("");
  return content.text ?? JSON.stringify(content);
}

/** Whether two blocks extend a prefix alike. */
export function isSame(one: Block, other: Block): boolean {
  return (
    one.text === other.text &&
    one.role === other.role &&
    one.signature === other.signature &&
    one.images.join() === other.images.join()
  );
}

/** The name of a prefix, from that of the prefix before its last block. */
export function extend(prefix: string, { role, text, images, signature = "" }: Block): string {
  return createHash("md5")
    .update(prefix)
    .update(role)
    .update(text)
    .update(images.join() + signature)
    .digest("hex");
}
