import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { registerTools } from "../../../test/support/fixtures/tools.ts";
import { sampleTool } from "../sample-tool.ts";

/** A sample extension that only registers tools, as most do. */
export default function lens(pi: ExtensionAPI): void {
  registerTools(pi, [
    sampleTool({
      name: "lens_outline",
      description: "List the classes, functions and types in a source file, each with its signature and line range.",
      promptSnippet: "Outline a source file",
      promptGuidelines: ["Use lens_outline before reading a long file, then read only the lines that you need."],
      readOnly: true,
      fields: { path: "The source file" },
    }),
    sampleTool({
      name: "lens_references",
      description: "Find every place where a symbol is used, following imports and re-exports.",
      promptSnippet: "Find the uses of a symbol",
      readOnly: true,
      fields: { symbol: "The symbol's name", path: "The file that defines it, where the name is not unique" },
    }),
    sampleTool({
      name: "lens_rename",
      description: "Rename a symbol and all its uses across the project, and return the files that changed.",
      promptSnippet: "Rename a symbol everywhere",
      promptGuidelines: ["Prefer lens_rename to editing each use by hand."],
      readOnly: false,
      fields: { symbol: "The symbol's present name", to: "Its new name", path: "The file that defines it" },
    }),
  ]);
}
