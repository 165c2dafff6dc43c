import { mcpServerOf, type Tool, type ToolSource } from "./tool.ts";
import type { Identity, Toolset } from "./toolset.ts";

const LOOSE_SOURCES = ["auto", "cli", "local", "inline"];
const NPM_NAME = /^npm:(@?[^@]+)/;
const VERSIONED_NPM_ID = /(tbox\.tool@npm:@?[^@]+)@.+$/;

/** Stored ids and keys may carry a package's version; any version reads as the toolset's `legacyId`. */
export function withAnyVersion(idOrKey: string): string {
  return idOrKey.replace(VERSIONED_NPM_ID, "$1@*");
}

/** Whether a stored id, as in a group or an allowlist, stands for the toolset. */
export function namedBy(ids: readonly string[]): (toolset: Toolset) => boolean {
  const stored = new Set(ids.map(withAnyVersion));
  return ({ id, legacyId }) => stored.has(id) || (legacyId !== undefined && stored.has(legacyId));
}

/** Pi spells a server's name this way in its namespace and tool names. */
export function mcpServerName(configuredName: string): string {
  return configuredName.replace(/\W/g, "_");
}

export function mcpIdentity(server: string): Identity {
  return { id: `tbox.mcp@${server}`, kind: "mcp", label: `mcp__${server}`, connects: true };
}

/** The automatic toolset that a tool falls in, unless a declared one claims it. */
export function identityOf(tool: Tool): Identity {
  const server = mcpServerOf(tool);
  return server === undefined ? sourceIdentity(tool.sourceInfo) : mcpIdentity(server);
}

export function sourceIdentity({ source, path }: ToolSource): Identity {
  if (LOOSE_SOURCES.includes(source)) {
    const label = extensionName(path);
    const legacy = { legacyId: `tbox.tool@${source}`, sharesLegacyId: true };
    return { id: `tbox.ext@${label}`, kind: "extension", label, mayBeDormant: true, ...legacy };
  }
  const npmName = NPM_NAME.exec(source)?.[1];
  const id = `tbox.tool@${npmName === undefined ? source : `npm:${npmName}`}`;
  const label = npmName ?? packageName(source, path);
  return { id, kind: "package", label, mayBeDormant: true, legacyId: npmName && `${id}@*` };
}

function extensionName(path: string): string {
  const parts = path.replace(/^<\w+:(.*)>$/, "$1").split(/[\\/]/);
  const file = (parts.pop() ?? path).replace(/\.[cm]?[jt]sx?$/, "");
  return file === "index" ? (parts.findLast((folder) => folder !== "src" && folder !== "dist") ?? file) : file;
}

function packageName(source: string, path: string): string {
  const last = source.split(/[\\/]/).findLast((part) => !/^\.*$/.test(part));
  return last?.replace(/(?<=.)[@#].*$/, "").replace(/\.git$/, "") ?? extensionName(path);
}
