import type { ToolSpec } from "../../test/support/fixtures/tools.ts";

interface Sample {
  readonly name: string;
  readonly description: string;
  readonly promptSnippet: string;
  readonly promptGuidelines?: string[];
  readonly readOnly: boolean;
  /** String parameters and their descriptions. The first is required. */
  readonly fields: Record<string, string>;
}

/** A tool that is declared like a real one and does nothing. */
export function sampleTool({ readOnly, fields, ...tool }: Sample): ToolSpec {
  const properties = Object.entries(fields).map(([name, description]) => [name, { type: "string", description }]);
  return {
    ...tool,
    parameters: {
      type: "object",
      properties: Object.fromEntries(properties),
      required: Object.keys(fields).slice(0, 1),
    },
    annotations: { readOnlyHint: readOnly },
    result: `${tool.name} is a sample tool and does nothing.`,
  };
}
