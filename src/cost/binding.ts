// The newest models bind their reasoning to all that came before it. After an edit of the prompt, the tools or an
// earlier result, the provider drops that reasoning, or refuses the request.
import { itemsIn, objectIn } from "../util/json.ts";
import type { Model } from "./wire.ts";

/** The part of an answer that tells what became of earlier reasoning. */
interface Answer {
  readonly stopReason: string;
  readonly errorMessage?: string;
  readonly diagnostics?: readonly { readonly type: string; readonly details?: unknown }[];
}

/** By line of models, the first version that binds. */
const FIRST_BOUND: Readonly<Record<string, number>> = {
  fable: 5.1,
  mythos: 5.1,
  opus: 5.5,
  sonnet: 5.5,
  haiku: 5.5,
  gpt: 6.2,
};
const VERSIONED = /\b(fable|mythos|opus|sonnet|haiku|gpt)[-_ ]?(\d)(?:[-_.](\d))?(?!\d)/;
/** An alias of a line's newest model. */
const NEWEST = /\b(claude-[a-z]+|gpt-(astra|sol|terra|luna))-latest\b/;

/** Whether a model's family, or Pi's flag, says that it binds. An answer can show that of any other. */
export function isKnownToBind({ id, name = "", api, compat }: Model): boolean {
  if (api === "anthropic-messages" && objectIn(compat).supportsMidConvoEffort === true) return true;
  return [id, name].some((label) => {
    const [, line = "", major, minor = "0"] = VERSIONED.exec(label.toLowerCase()) ?? [];
    return NEWEST.test(label) || Number(`${major}.${minor}`) >= (FIRST_BOUND[line] ?? Infinity);
  });
}

/** How many blocks of reasoning the provider kept from the model, because what came before them had changed. */
export function droppedThinking({ diagnostics = [] }: Answer): number {
  const reports = diagnostics.filter(({ type }) => type.endsWith("_input_transformations"));
  const changes = reports.flatMap(({ details }) => itemsIn(objectIn(details).transformations)).map(objectIn);
  return changes.filter(
    ({ type, reason = "prefix" }) =>
      (type === "thinking_dropped" || type === "reasoning") && /prefix/.test(String(reason)),
  ).length;
}

/** What a request was refused for: reasoning that is `stale`, or our `plea` to drop such reasoning. */
export function refusalIn({ stopReason, errorMessage = "" }: Answer): "stale" | "plea" | undefined {
  if (stopReason !== "error") return undefined;
  if (/bound to a different|invalid \W?signature\W? in \W?thinking/i.test(errorMessage)) return "stale";
  return /block_binding|thinking-binding-controls/.test(errorMessage) ? "plea" : undefined;
}
