import type { Adapter } from "./adapter-servers.ts";
import { findAdapter } from "./adapter-servers.ts";
import type { Skill } from "./skills.ts";
import { BUILT_IN_NAMES, isBuiltIn, isDeclarable, mcpServerOf, TOOLBOX_TOOL, type Tool } from "./tool.ts";
import { type Identity, KEY_PREFIX, type Toolset } from "./toolset.ts";
import { identityOf, mcpIdentity } from "./toolset-ids.ts";

/** A toolset as an extension declared it through the masking protocol. */
export interface ToolsetSpec {
  readonly id: string;
  readonly persistKey: string;
  readonly names: readonly string[];
  readonly label?: string;
  readonly description?: string;
  readonly defaultEnabled?: boolean;
  readonly requires?: readonly string[];
  readonly emitMemberEvents?: boolean;
}

export interface ConfiguredServer {
  readonly name: string;
  /** Whether its configuration gives any tool `direct` exposure, and any `codemode`. */
  readonly direct: boolean;
  readonly codemode?: boolean;
}

/**
 * `internal` tools belong to no toolset and appear in no view. One with an identity is that toolset, even while
 * it is hidden. A `withdrawn` one is hidden and gone: Pi cannot unregister a tool.
 */
export type OwnToolRole = "internal" | "withdrawn" | Identity;

export interface CatalogInput {
  readonly tools: readonly Tool[];
  readonly specs: readonly ToolsetSpec[];
  readonly servers: readonly ConfiguredServer[];
  readonly ownRoles: ReadonlyMap<string, OwnToolRole>;
  /** The servers that have resources. Left out, any may. */
  readonly resourceServers?: readonly string[];
  /** The servers that pi-mcp-adapter has reported. */
  readonly adapterServers?: readonly string[];
  readonly skills?: readonly Skill[];
}

export interface Catalog {
  /** Every reachable tool but our internal ones, in Pi's order. */
  readonly tools: ReadonlyMap<string, Tool>;
  readonly internalTools: ReadonlyMap<string, Tool>;
  /** The toolsets that users see. */
  readonly toolsets: ReadonlyMap<string, Toolset>;
  /** Also the declared ones with no registered member, which may yet get some. */
  readonly known: ReadonlyMap<string, Toolset>;
  readonly ownerOf: ReadonlyMap<string, Toolset>;
  /**
   * For a tool that only scripts and `tool_search` reach, the toolsets of its source. It is no member, but goes off with
   * the last of them.
   */
  readonly companionOf: ReadonlyMap<string, readonly [Toolset, ...Toolset[]]>;
  /** Whether Pi keeps codemode on for a server. Their tools do not tell, as Pi lists them as deferred. */
  readonly hasCodemodeServer: boolean;
  /** The servers that Pi's resource tools reach. */
  readonly resourceServers: readonly string[];
  /** MCP servers by name, each with those of its tools that only scripts and `tool_search` reach. */
  readonly scriptServers: ReadonlyMap<string, readonly string[]>;
  readonly adapter: Adapter | undefined;
  /** In the order of the prompt. */
  readonly skills: readonly Skill[];
}

type Draft = Toolset & { tools: string[]; standIns: string[]; onlyStandsIn: boolean };

export function buildCatalog({ tools: registered, specs, servers, ownRoles, ...input }: CatalogInput): Catalog {
  const tools = new Map<string, Tool>();
  const internalTools = new Map<string, Tool>();
  for (const tool of registered) {
    const role = ownRoles.get(tool.name);
    if (role === "internal") internalTools.set(tool.name, tool);
    else if (typeof role === "object" || tool.exposure !== "hidden") tools.set(tool.name, tool);
  }

  const known = new Map(specs.map((spec) => [spec.id, declaredToolset(spec, tools)]));
  const automatic = (identity: Identity): Draft => {
    const toolset = known.get(identity.id) ?? automaticToolset(identity);
    known.set(identity.id, toolset);
    return toolset;
  };
  const claims = claimsOf(specs);
  const ownerOf = new Map<string, Toolset>();
  const adopt = (owner: Draft, { name }: Tool): void => {
    owner.tools.push(name);
    if (BUILT_IN_NAMES.has(name)) owner.standIns.push(name);
    owner.onlyStandsIn = owner.standIns.length === owner.tools.length;
    ownerOf.set(name, owner);
  };

  const scripted: Tool[] = [];
  for (const tool of tools.values()) {
    if (isBuiltIn(tool)) continue;
    const [role, claimant] = [ownRoles.get(tool.name), known.get(claims.get(tool.name) ?? "")];
    if (typeof role === "object") adopt(automatic(role), tool);
    else if (claimant) adopt(claimant, tool);
    else if (isDeclarable(tool)) adopt(automatic(identityOf(tool)), tool);
    else scripted.push(tool);
  }

  const companionOf = new Map<string, [Toolset, ...Toolset[]]>();
  const scriptServers = new Map<string, string[]>();
  for (const [first, ...rest] of Map.groupBy(scripted, (tool) => identityOf(tool).id).values()) {
    if (!first) continue;
    const [members, identity, server] = [[first, ...rest], identityOf(first), mcpServerOf(first)];
    const own = known.get(identity.id);
    const [toolset, ...others] = own ? [own] : server ? [] : authoredBeside(first, known, tools);
    // Such a server had an ordinary toolset while it connected, and a choice made then must not lapse.
    const isScriptOnly = !servers.some(({ name, direct }) => direct && name === server);
    if (server && (toolset || isScriptOnly))
      scriptServers.set(
        server,
        members.map(({ name }) => name),
      );
    if (toolset) {
      toolset.onlyStandsIn = false;
      for (const { name } of members) companionOf.set(name, [toolset, ...others]);
    } else {
      for (const tool of members) adopt(automatic({ ...identity, isScriptOnly, mayBeDormant: false }), tool);
    }
  }

  const connected = new Set(registered.map(mcpServerOf));
  for (const { name, direct } of servers) {
    if (connected.has(name)) continue;
    automatic({ ...mcpIdentity(name), isScriptOnly: !direct });
    if (!direct) scriptServers.set(name, []);
  }

  const shown = [...known].filter(([, toolset]) => toolset.connects || toolset.tools.length > 0);
  const resourceServers = input.resourceServers ?? [...connected].flatMap((name) => name ?? []);
  const ofServers = { resourceServers, scriptServers, hasCodemodeServer: servers.some(({ codemode }) => codemode) };
  return {
    tools,
    internalTools,
    toolsets: new Map(shown),
    known,
    ownerOf,
    companionOf,
    ...ofServers,
    adapter: findAdapter(tools, input.adapterServers),
    skills: input.skills ?? [],
  };
}

/** The declared toolsets that hold another tool of this tool's extension. */
function authoredBeside(tool: Tool, known: ReadonlyMap<string, Draft>, tools: ReadonlyMap<string, Tool>): Draft[] {
  const isSibling = (name: string): boolean => tools.get(name)?.sourceInfo.path === tool.sourceInfo.path;
  return [...known.values()].filter((toolset) => toolset.isAuthored && toolset.tools.some(isSibling));
}

/** Where declared toolsets overlap, the smallest has the tool. */
function claimsOf(specs: readonly ToolsetSpec[]): Map<string, string> {
  const claims = new Map<string, string>();
  for (const spec of specs.toSorted((a, b) => a.names.length - b.names.length)) {
    for (const name of spec.names) if (!claims.has(name)) claims.set(name, spec.id);
  }
  return claims;
}

function declaredToolset({ names, ...spec }: ToolsetSpec, tools: ReadonlyMap<string, Tool>): Draft {
  return {
    ...spec,
    kind: "declared",
    isAuthored: true,
    label: spec.label ?? spec.id,
    defaultEnabled: spec.defaultEnabled ?? true,
    requires: spec.requires ?? [],
    tools: [],
    standIns: [],
    onlyStandsIn: false,
    unregistered: names.filter((name) => !tools.has(name)),
  };
}

function automaticToolset(identity: Identity): Draft {
  const persistKey = KEY_PREFIX + identity.id;
  const members = { tools: [], unregistered: [], standIns: [], onlyStandsIn: false };
  return { ...identity, persistKey, defaultEnabled: true, requires: [], ...members };
}

/** The toolset whose off takes the tool with it. */
export function toolsetFor({ ownerOf, companionOf }: Catalog, name: string): Toolset | undefined {
  return ownerOf.get(name) ?? companionOf.get(name)?.[0];
}

/** Also finds our internal tools. */
export function registeredTool({ tools, internalTools }: Catalog, name: string): Tool | undefined {
  return tools.get(name) ?? internalTools.get(name);
}

export function registeredTools(catalog: Catalog, names: Iterable<string>): Tool[] {
  return [...names].map((name) => registeredTool(catalog, name)).filter((tool) => tool !== undefined);
}

/** Why on demand reads as on, and the way out. Undefined while our `toolbox` tool is there. */
export function toolboxAbsence({ tools, internalTools }: Catalog): string | undefined {
  if (internalTools.has(TOOLBOX_TOOL)) return undefined;
  const rival = tools.get(TOOLBOX_TOOL)?.sourceInfo.path;
  return rival
    ? `Another extension has a tool named toolbox, so on demand reads as on. To lend tools, remove ${rival}`
    : "Pi was started without the toolbox tool, so on demand reads as on. See --tools and --exclude-tools.";
}
