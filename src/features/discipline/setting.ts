import { Type } from "typebox";
import { setting } from "../../config/setting.ts";
import type { Scope } from "../../policy/pins.ts";
import type { Snapshot } from "../../store/snapshot.ts";

export const DISCIPLINE = setting("toolDiscipline", Type.Boolean());
const SCOPES = ["project", "global"] as const;

export interface Choice {
  readonly enabled: boolean;
  readonly source: Scope | "default";
}

export function settingOf({ options }: Pick<Snapshot, "options">): Choice {
  for (const source of SCOPES) {
    const { value } = DISCIPLINE.read(options, source);
    if (value !== undefined) return { enabled: value, source };
  }
  return { enabled: false, source: "default" };
}
