import { LIMITS } from "../../policy/limits.ts";
import type { Scope } from "../../policy/pins.ts";
import type { Tool } from "../../policy/tool.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { isObject, type JsonObject } from "../../util/json.ts";
import { matchesPattern } from "../../util/pattern.ts";
import { grouped, quoted } from "../../util/text.ts";

const DEFAULT_TTL = 8;

/** What `tbox.toolbox` says in the two settings files together. */
export interface ToolboxSettings {
  readonly ttl: number;
  /** Whether the user, not the model, answers for a tool that is not read-only. */
  readonly confirm: boolean;
  /** Patterns of tools that count as read-only without an annotation. */
  readonly readOnly: readonly string[];
  readonly problems: readonly string[];
}

type ScopeSettings = Omit<ToolboxSettings, "ttl"> & { readonly ttl?: number };

export function toolboxSettings({ options, problems }: Pick<Snapshot, "options" | "problems">): ToolboxSettings {
  const global = readScope("global", options.global);
  const project = readScope("project", options.project);
  // A file that cannot be read may be the one that asks for confirmation.
  const demanded = global.confirm || problems.length > 0;
  const overruled = demanded && project.readOnly.length > 0;
  return {
    ttl: project.ttl ?? global.ttl ?? DEFAULT_TTL,
    confirm: demanded || project.confirm,
    readOnly: overruled ? global.readOnly : [...global.readOnly, ...project.readOnly],
    problems: [
      ...global.problems,
      ...project.problems,
      ...(overruled
        ? [
            "The project's tbox.toolbox.readOnly is ignored while loans need confirmation. Move it to the global settings.",
          ]
        : []),
    ],
  };
}

export function isReadOnly({ readOnly }: ToolboxSettings, { name, annotations }: Tool): boolean {
  return annotations?.readOnlyHint === true || readOnly.some((pattern) => matchesPattern(pattern, name));
}

export const TTL_RANGE = `a whole number of prompts from 1 to ${grouped(LIMITS.loanPrompts)}`;

export function isTtl(value: unknown): value is number {
  return typeof value === "number" && Number.isInteger(value) && value >= 1 && value <= LIMITS.loanPrompts;
}

/** Whatever is unclear about `confirm` reads as true: a typing error must not open the gate. */
function readScope(scope: Scope, { toolbox = {} }: JsonObject): ScopeSettings {
  const wrong = (key: string, wanted: string, meanwhile: string): string =>
    `tbox.toolbox${key} in the ${scope} settings must be ${wanted}. Until then, ${meanwhile}.`;
  const asking = "loans that are not read-only need confirmation";
  if (!isObject(toolbox)) return { confirm: true, readOnly: [], problems: [wrong("", "an object", asking)] };

  const { ttl, confirm = false, readOnly = [], ...unknown } = toolbox;
  const isList = Array.isArray(readOnly) && readOnly.every((pattern) => typeof pattern === "string");
  const strays = Object.keys(unknown);
  return {
    ttl: isTtl(ttl) ? ttl : undefined,
    confirm: confirm !== false || strays.some((key) => /confirm/i.test(key)),
    readOnly: isList ? readOnly.map((pattern) => pattern.trim()) : [],
    problems: [
      ttl === undefined || isTtl(ttl) ? "" : wrong(".ttl", TTL_RANGE, "it is ignored"),
      typeof confirm === "boolean" ? "" : wrong(".confirm", "true or false", asking),
      isList ? "" : wrong(".readOnly", "a list of tool names or patterns", "it is ignored"),
      ...strays.map(
        (key) => `tbox.toolbox in the ${scope} settings has no key ${quoted(key)}. Use ttl, confirm or readOnly.`,
      ),
    ].filter(Boolean),
  };
}
