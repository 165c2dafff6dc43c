import type { ExtensionAPI, ToolDefinition, ToolLoadout } from "@earendil-works/pi-coding-agent";
import { createCodemodeExtension } from "@earendil-works/pi-coding-agent";
import { CODEMODE_TOOL, type CodemodeEffect } from "../../cost/codemode.ts";
import type { Tool } from "../../policy/tool.ts";

type PromptHandler = (event: { systemPromptOptions: { sections: Record<string, string> } }) => void;

/** Runs a private copy of Pi's own codemode extension over these tools, and returns what it would send. */
export function previewCodemode(pi: ExtensionAPI, registered: Tool[], active: Tool[]): CodemodeEffect {
  let definition: ToolDefinition | undefined;
  const sections: Record<string, string> = {};
  const promptHandlers: PromptHandler[] = [];
  const standIn = {
    registerTool: (tool: ToolDefinition) => {
      definition = tool;
    },
    on: (event: string, handler: PromptHandler) => event === "before_agent_start" && promptHandlers.push(handler),
    getSettings: () => pi.getSettings(),
    getAllTools: () => registered,
    getActiveTools: () => active.map(({ name }) => name),
    getPendingNamespaces: () => [],
  };
  void createCodemodeExtension()(standIn as unknown as ExtensionAPI);
  for (const handler of promptHandlers) handler({ systemPromptOptions: { sections } });

  const changes = definition?.prepareLoadout?.(loadoutOf(registered, active));
  const section = sections[CODEMODE_TOOL];
  return {
    descriptions: new Map(Object.entries(changes?.descriptions ?? {})),
    hidden: new Set(changes?.hiddenDeclarations),
    section: section ? `\n\n<${CODEMODE_TOOL}>\n${section}\n</${CODEMODE_TOOL}>` : "",
  };
}

function loadoutOf(registered: readonly Tool[], active: readonly Tool[]): ToolLoadout {
  const byName = new Map([...registered, ...active].map((tool) => [tool.name, tool]));
  const activeNames = new Set(active.map(({ name }) => name));
  const isCallable = ({ name, exposure }: Tool): boolean =>
    exposure === "direct" ? activeNames.has(name) : exposure === "codemode" || exposure === "deferred";
  return {
    declared: active,
    callable: registered.filter(isCallable),
    registered,
    getExposure: (name: string) => byName.get(name)?.exposure,
    getNamespace: (name: string) => byName.get(name)?.namespace,
    getPromptGuidelines: (name: string) => byName.get(name)?.promptGuidelines ?? [],
  } as unknown as ToolLoadout;
}
