import type { Feature, Session } from "../feature.ts";

export function git(_session: Session): Feature {
  return {};
}
