import type { Catalog } from "../../policy/catalog.ts";
import { type Pins, SCOPES, type Scope } from "../../policy/pins.ts";
import { KEY_PREFIX, type ToolsetState } from "../../policy/toolset.ts";
import { withAnyVersion } from "../../policy/toolset-ids.ts";
import { by } from "../../util/lists.ts";

// `--json` prints these, so their fields are a promise.

interface PinSummary {
  readonly scope: Scope;
  readonly key: string;
  readonly id: string;
  readonly state: ToolsetState;
  readonly overridesGlobal: boolean;
  /** No toolset here answers to it. */
  readonly missing: boolean;
}

export interface DefaultsSummary {
  readonly files: Readonly<Record<Scope, string>>;
  readonly pins: readonly PinSummary[];
  /** In the order in which they apply. */
  readonly toolRules: readonly { readonly scope: Scope; readonly pattern: string; readonly enabled: boolean }[];
  readonly problems: readonly string[];
}

export function summarizeDefaults({ toolsets }: Catalog, pins: Pins, problems: readonly string[]): DefaultsSummary {
  const ids = new Map(toolsets.values().map(({ persistKey, id }) => [persistKey, id]));
  const legacyKeys = new Set(toolsets.values().flatMap(({ legacyId }) => (legacyId ? [KEY_PREFIX + legacyId] : [])));
  const rows = SCOPES.flatMap((scope) =>
    [...pins[scope].choices].map(([key, { state }]) => ({
      scope,
      key,
      id: ids.get(key) ?? (key.startsWith(KEY_PREFIX) ? key.slice(KEY_PREFIX.length) : key),
      state,
      overridesGlobal: scope === "project" && pins.global.choices.has(key),
      missing: !ids.has(key) && !legacyKeys.has(withAnyVersion(key)),
    })),
  );
  return {
    files: { global: pins.global.path, project: pins.project.path },
    pins: rows.sort(by("id")),
    toolRules: SCOPES.flatMap((scope) => pins[scope].rules.map((rule) => ({ scope, ...rule }))),
    problems,
  };
}
