import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export function install(_pi: ExtensionAPI): void {}
