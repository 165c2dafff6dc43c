import { toolsetFor } from "../../policy/catalog.ts";
import { type LiveState, toolState } from "../../policy/drift.ts";
import { decisionOf } from "../../policy/resolve.ts";
import { isConnecting, type Toolset } from "../../policy/toolset.ts";

/** Why the model cannot have a toolset, and what the user could do: the rest of a sentence about it. */
export function toolsetObstacle(live: LiveState, toolset: Toolset): string | undefined {
  const { state, tier } = decisionOf(live, toolset);
  if (state === "off" && tier === "focus") return "is outside the focus. The user can leave it with /tbox focus off.";
  if (state === "off") {
    const wanted = toolset.isScripted || toolset.isScriptOnly ? "on" : "auto";
    return `is switched off. The user can allow it with /tbox +${toolset.id} ${wanted}.`;
  }
  return isConnecting(toolset) ? "has not connected. Try again later; the user can check it in /mcp." : undefined;
}

/** The same for a tool. None means that it is active or can be borrowed. */
export function toolObstacle(live: LiveState, name: string): string | undefined {
  const owner = toolsetFor(live.catalog, name);
  const ownerObstacle = owner && toolState(live, name) !== "active" && toolsetObstacle(live, owner);
  if (ownerObstacle) return `is in ${owner.id}, which ${ownerObstacle}`;
  switch (toolState(live, name)) {
    case "off":
      if (live.barred.has(name))
        return `is not read-only, and the profile is. The user can allow it with /tbox tool ${name} on.`;
      if (live.masked.get(name) === "toolset") return "is off, as is every server with resources.";
      return `is switched off by a tool rule. The user can allow it with /tbox tool ${name} on.`;
    case "excluded":
      return "is kept out by Pi's --tools or --exclude-tools. The user can restart Pi with it allowed.";
    case "scripts":
      if (owner?.isScripted) return "is a command tool, which needs no loan. Call it from a codemode script.";
      return `is not lent: codemode scripts and tool_search reach it. The user can declare it with /tbox tool ${name} on --always.`;
    case "dormant":
      return owner
        ? "is kept inactive by its own extension. The user can enable it there."
        : `is a tool of Pi's that is not active. The user can switch it on with /tbox tool ${name} on.`;
    case "missing":
      return `is ${live.onDemand.has(name) ? "on demand" : "on"}, but another extension took it away. The user can bring it back with /tbox sync.`;
    default:
      return undefined;
  }
}
