// Compares profiles, so that nothing takes the place of a read-only one unasked and gives the model more.

import type { Profile } from "./profile.ts";

type States = Profile["tools"];

/** Whether `held` is read-only, and `next` may let through something that it keeps off. */
export function loosens(held: Profile | undefined, next: Profile | undefined): boolean {
  if (!held?.readOnly) return false;
  if (!next?.readOnly) return true;
  if (!keepsOff(held.tools, next.tools) || !keepsOff(held.toolsets, next.toolsets)) return true;
  // Naming a tool makes an exception of it. Naming a toolset can only undo an "off", under another of its names.
  const hasToolsetOff = Object.keys(offIn(held.toolsets)).length > 0;
  return raisesMore(held.tools, next.tools) || (hasToolsetOff && raisesMore(held.toolsets, next.toolsets));
}

/** `held`, with all that `other` switches off. */
export function tightened(held: Profile, other: Profile): Profile {
  return {
    ...held,
    toolsets: { ...held.toolsets, ...offIn(other.toolsets) },
    tools: { ...held.tools, ...offIn(other.tools) },
  };
}

function offIn(states: States = {}): States & object {
  return Object.fromEntries(Object.entries(states).filter(([, state]) => state === "off"));
}

function keepsOff(held: States, next: States = {}): boolean {
  return Object.keys(offIn(held)).every((key) => next[key] === "off");
}

function raisesMore(held: States = {}, next: States = {}): boolean {
  return Object.entries(next).some(([key, state]) => state !== "off" && (held[key] ?? "off") === "off");
}
