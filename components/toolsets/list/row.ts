import type { ToolsetState } from "../../../src/policy/toolset.ts";
import type { SkillSummary } from "../../../src/store/skills.ts";
import type { ToolSummary, ToolsetSummary } from "../../../src/store/summaries.ts";
import type { StateLook } from "../../common/states.ts";

/** What every view shows of a row. */
export interface Face {
  readonly name: string;
  readonly look: StateLook;
  /** How many tools it has, how many of them are active, and what it costs now. */
  readonly registered: number;
  readonly active: number;
  readonly chars: number;
}

export interface Row extends Face {
  /** A `server` is one of pi-mcp-adapter's. A `managed` row holds tools that are in no toolset. */
  readonly kind: "toolset" | "server" | "managed" | "tool" | "skills" | "skill" | "file";
  /** The state that a key switches it from. A managed row and a context file have none. */
  readonly state?: ToolsetState;
  /** The tools that it stands for. A tool's row has only that tool. */
  readonly tools: readonly ToolSummary[];
  /** What it costs when all of it is on. */
  readonly fullChars: number;
  /** What stands after its name, such as why it has no tools. */
  readonly note?: string;
  readonly toolset?: ToolsetSummary;
  readonly skills?: readonly SkillSummary[];
  /** For a tool or a skill, the row that holds it. Every other row is a section. */
  readonly section?: Row;
  /** A section is open while its tools stand under it, and those tools are open too. */
  readonly open?: boolean;
}
