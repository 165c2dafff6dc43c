import { Type } from "typebox";
import { LIMITS } from "../policy/limits.ts";
import type { Scope } from "../policy/pins.ts";
import type { Tool } from "../policy/tool.ts";
import { isLowRisk } from "../policy/tool.ts";
import type { Misfit } from "../util/shape.ts";
import { grouped } from "../util/text.ts";
import { type Ignored, type Options, setting } from "./setting.ts";

const DEFAULT_TTL = 8;

export const TTL_RANGE = `a whole number of prompts from 1 to ${grouped(LIMITS.loanPrompts)}`;
export const TTL = Type.Integer({ minimum: 1, maximum: LIMITS.loanPrompts, description: TTL_RANGE });
const PATTERNS = Type.Array(Type.String(), { description: "a list of tool names or patterns" });
const KEYS = Type.Object({ ttl: TTL, confirm: Type.Boolean(), readOnly: PATTERNS });
export const TOOLBOX = setting("toolbox", Type.Partial(KEYS, { additionalProperties: false }), {
  meanwhile: (misfit) => (closesGate(misfit) ? "loans that are not read-only need confirmation" : undefined),
  overruled,
});

/** What `tbox.toolbox` says in the two settings files together. */
export interface ToolboxSettings {
  readonly ttl: number;
  /** Whether the user, not the model, answers for a tool that is not read-only. */
  readonly confirm: boolean;
  /** Patterns of tools that count as read-only without an annotation. */
  readonly readOnly: readonly string[];
}

type ScopeSettings = Omit<ToolboxSettings, "ttl"> & { readonly ttl?: number };

export function toolboxSettings({
  options,
  problems,
}: {
  options: Options;
  problems: readonly string[];
}): ToolboxSettings {
  const global = readScope(options, "global");
  const project = readScope(options, "project");
  // A file that cannot be read may be the one that asks for confirmation.
  const demanded = global.confirm || problems.length > 0;
  return {
    ttl: project.ttl ?? global.ttl ?? DEFAULT_TTL,
    confirm: demanded || project.confirm,
    readOnly: demanded ? global.readOnly : [...global.readOnly, ...project.readOnly],
  };
}

/** The patterns that a read-only profile lets through. A project's are not among them, or it could list every tool. */
export function usersReadOnly(options: Options): readonly string[] {
  return readScope(options, "global").readOnly;
}

export function isReadOnly({ readOnly }: ToolboxSettings, tool: Tool): boolean {
  return isLowRisk(readOnly, tool);
}

function readScope(options: Options, scope: Scope): ScopeSettings {
  const { value: { ttl, confirm = false, readOnly = [] } = {}, misfits } = TOOLBOX.read(options, scope);
  return {
    ttl,
    confirm: confirm || misfits.some(closesGate),
    readOnly: misfits.some(({ path }) => path[1] === "readOnly") ? [] : readOnly.map((pattern) => pattern.trim()),
  };
}

/** Whatever is unclear about `confirm` reads as true: a typing error must not open the gate. */
function closesGate({ path: [, key = "confirm"] }: Misfit): boolean {
  return /confirm/i.test(key);
}

function overruled(options: Options): Ignored[] {
  if (!readScope(options, "global").confirm || readScope(options, "project").readOnly.length === 0) return [];
  const why = "is ignored while loans need confirmation. Move it to the global settings.";
  return [{ scope: "project", path: ["tbox", "toolbox", "readOnly"], why }];
}
