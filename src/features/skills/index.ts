import type { Feature, Registry, Session } from "../feature.ts";

export function skills(_session: Session, _registry: Registry): Feature {
  return {};
}
