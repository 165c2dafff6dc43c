import type { Options } from "../config/setting.ts";
import type { Ledger } from "../policy/ledger.ts";
import type { Profile } from "../policy/profile.ts";

/** A key of the settings that a profile can hold too. */
export type SwitchKey = keyof Profile;
export type Switches = { readonly options: Options; readonly ledger: Ledger };

/** A global setting that a profile overrules for as long as it applies. */
export function isSwitchedOn({ options, ledger }: Switches, key: SwitchKey): boolean {
  return (ledger.profile?.definition[key] ?? options.global[key]) === true;
}

export function switchState(state: Switches, key: SwitchKey): "on" | "off" {
  return isSwitchedOn(state, key) ? "on" : "off";
}

/** Blank unless the profile overrules what the user has just saved. */
export function describeOverruling(state: Switches, key: SwitchKey): string {
  if (isSwitchedOn(state, key) === (state.options.global[key] === true)) return "";
  return `The profile ${state.ledger.profile?.name} keeps it ${switchState(state, key)} for as long as it applies. To change that, edit "${key}" in the profile, or leave it with /tbox profile off.`;
}
