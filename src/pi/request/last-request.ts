import { getCurrentTools, type SystemMessage } from "@earendil-works/pi-ai";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { isObject } from "../../util/json.ts";

/** The field that holds a declaration's schema or grammar, in each provider's format. */
const SCHEMA_FIELDS = ["parameters", "input_schema", "inputSchema", "parametersJsonSchema", "format"];

export interface LastRequest {
  readonly notice: (payload: unknown) => void;
  /** The names that it declared; undefined if there has been none. */
  readonly tools: (ctx: ExtensionContext) => ReadonlySet<string> | undefined;
}

export function createLastRequest(concealed: () => ReadonlySet<string>): LastRequest {
  // Only kept, and searched when asked, so a request pays nothing.
  let payload: unknown;
  return {
    notice(sent) {
      payload = sent;
    },
    // After a reload or a resume, the transcript is the best witness.
    tools: (ctx) =>
      payload === undefined ? toolsInTranscript(ctx)?.difference(concealed()) : asRegistered(declaredIn(payload), ctx),
  };
}

/** The tools of the branch's last request, as Pi replays them; undefined if there has been none. */
export function toolsInTranscript(ctx: ExtensionContext): ReadonlySet<string> | undefined {
  const system = systemMessagesOn(ctx);
  return system.length > 0 ? new Set(getCurrentTools(system).map(({ name }) => name)) : undefined;
}

function systemMessagesOn({ sessionManager }: ExtensionContext): SystemMessage[] {
  const messages = sessionManager.getBranch().flatMap((entry) => (entry.type === "message" ? entry.message : []));
  return messages.filter((message) => message.role === "system");
}

/** Under Anthropic OAuth, Pi changes the letter case of some names. */
function asRegistered(onWire: ReadonlySet<string>, ctx: ExtensionContext): Set<string> {
  const names = new Set(systemMessagesOn(ctx).flatMap(({ toolsAdded = [] }) => toolsAdded.map(({ name }) => name)));
  const byLowerCase = new Map([...names].map((name) => [name.toLowerCase(), name]));
  return new Set([...onWire].map((name) => (names.has(name) ? name : (byLowerCase.get(name.toLowerCase()) ?? name))));
}

/** Some formats declare tools in the middle of the conversation, so the whole payload is searched. */
function declaredIn(payload: unknown): Set<string> {
  const names = new Set<string>();
  const pending = new Set([payload]);
  for (const value of pending) {
    if (typeof value !== "object" || value === null) continue;
    if (isObject(value) && typeof value.name === "string" && SCHEMA_FIELDS.some((field) => field in value)) {
      names.add(value.name);
    } else if (!("type" in value) || value.type !== "tool_use") {
      for (const child of Object.values(value)) if (typeof child === "object") pending.add(child);
    }
  }
  return names;
}
