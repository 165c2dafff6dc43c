import type { ComponentType } from "react";
import type { TabFrame } from "../../components/common/tab.ts";

export type { Deed } from "../../components/common/tab.ts";
export type { Binding } from "../../hooks/keys.ts";
/** A view that another one shows in its own place, until it calls `onBack`. */
export type InnerView = ComponentType<{ readonly onBack: () => void }>;
export type TabView = ComponentType<TabFrame>;

/** A component that loads, with Ink, only when it is shown. */
export type View<Props> = () => Promise<ComponentType<Props>>;

export function lazyView<Module, Name extends keyof Module>(
  load: () => Promise<Module>,
  name: Name,
): () => Promise<Module[Name]> {
  return async () => (await load())[name];
}
