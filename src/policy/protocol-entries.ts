import { ENTRY, type Entry } from "./entries.ts";

export function choiceEntry(persistKey: string, enabled: boolean): Entry {
  return { customType: persistKey, data: { enabled } };
}

/** Withdraws a session choice, so that the pins decide again. */
export function tombstone(persistKey: string): Entry {
  return { customType: persistKey, data: null };
}

export function enterFocusEntries(unit: string, allowlist: readonly string[]): Entry[] {
  return [
    { customType: ENTRY.focusLabel, data: { unit } },
    { customType: ENTRY.mode, data: { mode: "allowlist", allowlist } },
  ];
}

export function leaveFocusEntries(): Entry[] {
  return [
    { customType: ENTRY.focusLabel, data: { unit: null } },
    { customType: ENTRY.mode, data: { mode: "exclusion" } },
  ];
}
