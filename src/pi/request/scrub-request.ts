import { getCurrentTools, type SystemMessage } from "@earendil-works/pi-ai";
import { registeredTool } from "../../policy/catalog.ts";
import { isOff } from "../../policy/concealed.ts";
import type { Policy } from "../../policy/resolve.ts";
import { ANCHOR_TOOL, TOOLBOX_TOOL } from "../../policy/tool.ts";
import { onceFor } from "../../util/once-for.ts";
import type { RequestStep } from "../hooks.ts";
import { systemMessagesIn } from "./places.ts";
import { hasListing, maskedScriptTools, withoutListedTools } from "./scrub-discovery.ts";

/**
 * Takes out the concealed tools, and is the backstop for a masked tool that reached the transcript while the anchor
 * was away. A tool that was rightly sent before it was switched off stays in the history, which the provider has cached.
 */
export function createRequestScrubber(
  policyOf: () => Policy | undefined,
  concealedBy: (policy: Policy) => ReadonlySet<string>,
): RequestStep {
  const leaked = new Set<string>();
  // What is concealed is recorded before this step, so a change of it makes a new policy.
  const listedBy = onceFor((policy: Policy) => maskedScriptTools(policy, concealedBy(policy)));
  return (messages, { places }) => {
    const policy = policyOf();
    if (!policy) return undefined;
    const placed = systemMessagesIn(messages, places);
    const system = [...placed.values()];
    for (const name of leaked) if (!policy.masked.has(name)) leaked.delete(name);
    const declares = (names: { has: (name: string) => boolean }): boolean =>
      system.some(({ toolsAdded }) => toolsAdded?.some(({ name }) => names.has(name)));
    const mayLeak = leaked.size > 0 || (policy.masked.size > 0 && declares(policy.masked));
    const current = mayLeak ? getCurrentTools(system).map(({ name }) => name) : [];
    // Either of these has Pi keep the lines of the tools on demand out of the prompt.
    const isHiding = current.includes(ANCHOR_TOOL) || current.includes(TOOLBOX_TOOL);
    for (const name of current) if (isHiding ? isOff(policy, name) : policy.masked.has(name)) leaked.add(name);

    const concealed = concealedBy(policy);
    const unwanted = new Set([ANCHOR_TOOL, ...leaked, ...concealed]);
    const listed = system.some(hasListing) ? listedBy(policy) : new Set<string>();
    if (!declares(unwanted) && listed.size === 0) return undefined;
    const guidelines = guidelinesOf(policy, leaked).difference(
      leaked.size > 0 ? guidelinesOf(policy, new Set(current).difference(unwanted)) : new Set(),
    );
    const result = messages.slice();
    for (const [index, message] of placed)
      result[index] = scrubbed(
        listed.size > 0 ? withoutListedTools(message, listed) : message,
        unwanted,
        leaked,
        guidelines,
      );
    return result;
  };
}

function guidelinesOf({ catalog }: Policy, names: ReadonlySet<string>): Set<string> {
  const tools = [...names].map((name) => registeredTool(catalog, name));
  return new Set(tools.flatMap((tool) => tool?.promptGuidelines ?? []).map((guideline) => guideline.trim()));
}

function scrubbed(
  message: SystemMessage,
  unwanted: Set<string>,
  leaked: Set<string>,
  guidelines: Set<string>,
): SystemMessage {
  const { toolsAdded, toolsRemoved, ...rest } = message;
  const added = toolsAdded?.filter(({ name }) => !unwanted.has(name)) ?? [];
  const removed = toolsRemoved?.filter(({ name }) => !unwanted.has(name)) ?? [];
  const result: SystemMessage = rest;
  if (added.length > 0) result.toolsAdded = added;
  if (removed.length > 0) result.toolsRemoved = removed;
  if (!message.sections) return result;

  const sections = { ...message.sections };
  if (sections.tools) {
    sections.tools = sections.tools.replace(/^- ([^:\n]+): .*\n/gm, (line, name: string) =>
      leaked.has(name) ? "" : line,
    );
  }
  for (const guideline of guidelines) {
    if (sections.rules) sections.rules = sections.rules.replace(`\n- ${guideline}\n`, "\n");
  }
  return { ...result, sections };
}
