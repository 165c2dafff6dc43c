import type { StoredProfile } from "../../config/profiles.ts";
import { plainName, readProfiles } from "../../config/profiles.ts";
import type { Ignored } from "../../config/setting.ts";
import { readDefault } from "../../config/starting-profile.ts";
import { tokensIn } from "../../cost/estimate.ts";
import type { Entry } from "../../policy/entries.ts";
import { refuseUnderFocus } from "../../policy/plans/toggle.ts";
import { namedIn } from "../../policy/profile.ts";
import { effectOf } from "../../store/cache.ts";
import type { Changes } from "../../store/changes.ts";
import { changesBetween } from "../../store/changes.ts";
import { snapshotAfter } from "../../store/preview.ts";
import type { ProfileStatus } from "../../store/profile.ts";
import { selectProfile } from "../../store/profile.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { selectWarnings } from "../../store/warnings.ts";
import { choosing, missingNames } from "./switch.ts";

// `--json` prints these, so their fields are a promise.

/** What switching would do. */
export interface Preview {
  readonly changes: Changes;
  /** What the tools would add to each request, and by how much the next one would grow. */
  readonly chars: number;
  readonly growth: number;
  /** The same two in tokens. */
  readonly tokens: number;
  readonly tokenGrowth: number;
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
  const byDefault = readDefault(snapshot.options).profile;
  const profiles = stored.all.map((profile): ProfileSummary => {
    const { name, source, definition, faults } = profile;
    return {
      name,
      source,
      description: definition?.description ?? "",
      active: plainName(name) === plainName(snapshot.ledger.profile?.name ?? ""),
      default: name === byDefault?.name,
      models: definition?.models ?? [],
      missing: definition
        ? [...namedIn(snapshot.catalog, definition).missing, ...missingNames(snapshot, definition)]
        : [],
      problems: definition ? [] : faults.map(describe),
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
  const changes = changesBetween(snapshot, after);
  const { growth, savedTokens, next } = effectOf(snapshot, after);
  const chars = after.bill().total;
  const tariff = snapshot.tariff();
  const rebilledTokens = tariff.hasCache ? next.rebilledTokens : 0;
  return { changes, chars, growth, tokens: tokensIn(chars, tariff), tokenGrowth: -savedTokens, rebilledTokens };
}
