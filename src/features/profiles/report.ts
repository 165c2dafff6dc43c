import type { StoredProfile } from "../../config/profiles.ts";
import { findProfile, plainName, readProfiles } from "../../config/profiles.ts";
import type { Ignored } from "../../config/setting.ts";
import { toolsetFor } from "../../policy/catalog.ts";
import { toolState } from "../../policy/drift.ts";
import type { Entry } from "../../policy/entries.ts";
import { shortNames } from "../../policy/names.ts";
import { refuseUnderFocus } from "../../policy/plans/toggle.ts";
import { namedIn } from "../../policy/profile.ts";
import { decisionOf } from "../../policy/resolve.ts";
import { isMcpResourceTool } from "../../policy/tool.ts";
import type { Toolset, ToolsetState } from "../../policy/toolset.ts";
import { effectOf } from "../../store/cache.ts";
import { snapshotAfter } from "../../store/preview.ts";
import type { ProfileStatus } from "../../store/profile.ts";
import { selectProfile } from "../../store/profile.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { selectWarnings } from "../../store/warnings.ts";
import { choosing, missingTools } from "./switch.ts";

// `--json` prints these, so their fields are a promise.

/** What switching would do. */
export interface Preview {
  /** The toolsets and the single tools that would move, by the state that they would get. */
  readonly changes: Readonly<Record<ToolsetState, readonly string[]>>;
  /** What the tools would add to each request, and by how much the next one would grow. */
  readonly chars: number;
  readonly growth: number;
  readonly rebilledTokens: number;
}

export interface ProfileSummary extends Pick<StoredProfile, "name" | "source"> {
  readonly description: string;
  readonly active: boolean;
  readonly default: boolean;
  readonly models: readonly string[];
  readonly missing: readonly string[];
  /** Why it is refused. */
  readonly problems: readonly string[];
  readonly preview: Preview | null;
}

export interface ProfileReport {
  readonly active: ProfileStatus | null;
  readonly default: string | null;
  readonly profiles: readonly ProfileSummary[];
  /** For having no profile. */
  readonly off: Preview;
  readonly warnings: readonly string[];
}

export function reportProfiles(snapshot: Snapshot, describe: (fault: Ignored) => string): ProfileReport {
  const stored = readProfiles(snapshot.options);
  const byDefault = stored.byDefault && findProfile(stored, stored.byDefault.name);
  const profiles = stored.all.map((profile): ProfileSummary => {
    const { name, source, definition, faults } = profile;
    return {
      name,
      source,
      description: definition?.description ?? "",
      active: plainName(name) === plainName(snapshot.ledger.profile?.name ?? ""),
      default: profile === byDefault,
      models: definition?.models ?? [],
      missing: definition
        ? [...namedIn(snapshot.catalog, definition).missing, ...missingTools(snapshot, definition)]
        : [],
      problems: faults.map(describe),
      preview: definition ? previewOf(snapshot, choosing(profile)) : null,
    };
  });
  const told = new Set(profiles.flatMap(({ problems }) => problems));
  const warnings = [
    refuseUnderFocus(snapshot, "a change of profile is")?.message ?? [],
    selectWarnings(snapshot),
  ].flat();
  return {
    active: selectProfile(snapshot),
    default: byDefault?.name ?? null,
    profiles,
    off: previewOf(snapshot, choosing(undefined)),
    warnings: warnings.filter((warning) => !told.has(warning)),
  };
}

function previewOf(snapshot: Snapshot, entries: readonly Entry[]): Preview {
  const after = snapshotAfter(snapshot, entries);
  const { catalog } = snapshot;
  const names = shortNames(catalog);
  const changes: Record<ToolsetState, string[]> = { on: [], auto: [], off: [] };
  const moved = new Map<Toolset | undefined, ToolsetState>();
  for (const toolset of catalog.toolsets.values()) {
    const { state } = decisionOf(after, toolset);
    if (state === decisionOf(snapshot, toolset).state) continue;
    moved.set(toolset, state);
    changes[state].push(names.get(toolset.id) ?? toolset.id);
  }
  for (const [name, tool] of catalog.tools) {
    const [was, is] = [toolState(snapshot, name), toolState(after, name)];
    const state = is === "active" || is === "scripts" ? "on" : is === "on-demand" ? "auto" : "off";
    const wasOff = state === "off" && (was === "dormant" || was === "off" || was === "excluded");
    if (was !== is && !wasOff && !isMcpResourceTool(tool) && moved.get(toolsetFor(catalog, name)) !== state)
      changes[state].push(name);
  }
  const { growth, next } = effectOf(snapshot, after);
  return { changes, chars: after.bill().total, growth, rebilledTokens: next.rebilledTokens };
}
