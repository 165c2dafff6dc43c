import type { ComponentType } from "react";

/** A component that loads, with Ink, only when it is shown. `views/` has a file of them for each feature. */
export type View<Props> = () => Promise<ComponentType<Props>>;
