import { readFileSync } from "node:fs";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { declare } from "../../support/fixtures/masking/shared-state.ts";
import { registerTools } from "../../support/fixtures/tools.ts";

/** The extension whose tools are measured. It is in bare Pi too, and does as little as it can. */
export default function toolsets(pi: ExtensionAPI): void {
  for (const { id, tools } of JSON.parse(readFileSync("toolsets.json", "utf8"))) {
    registerTools(pi, tools);
    declare({ id, persistKey: `toolset-state:${id}`, names: new Set(tools.map(({ name }) => name)) });
  }
}
