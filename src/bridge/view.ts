import type { ComponentType } from "react";

/** A component that loads, with Ink, only when it is shown. */
export type View<Props> = () => Promise<ComponentType<Props>>;

export function lazyView<Module, Name extends keyof Module>(
  load: () => Promise<Module>,
  name: Name,
): () => Promise<Module[Name]> {
  return async () => (await load())[name];
}
