import type { TextContent } from "@earendil-works/pi-ai";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Snapshot } from "../../../store/snapshot.ts";
import { sum } from "../../../util/lists.ts";
import { grouped, safeText } from "../../../util/text.ts";
import type { Needs } from "../../feature.ts";
import type { Finder } from "../finder.ts";
import type { SkillFinder } from "../skill-search.ts";

export interface ActionContext {
  readonly session: Needs<"store" | "refresh" | "commit" | "lastRequest">;
  readonly ctx: ExtensionContext;
  readonly signal: AbortSignal | undefined;
  readonly find: Finder;
  readonly findSkills: SkillFinder;
  /** What the user last asked for: a loan's reason where the model gives none. */
  readonly prompt: string;
}

/** An action throws a `Refusal` to decline. */
export interface Outcome {
  /** The first is a headline, which the transcript shows alone until it is expanded. */
  readonly lines: readonly string[];
  readonly details: object;
}

const MOST_LINES = 100;

/** A result stays small however much is installed. */
export function bounded(lines: readonly string[]): readonly string[] {
  const more = `And ${grouped(lines.length - MOST_LINES)} more lines. Use search to narrow it down.`;
  return lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), more] : lines;
}

export function charsOf({ costOf }: Snapshot, tools: readonly string[]): number {
  return sum(tools.map(costOf));
}

export function riskWord(readOnly: boolean): string {
  return readOnly ? "read-only" : "not read-only";
}

export function textOf(lines: readonly string[]): TextContent[] {
  return [{ type: "text", text: safeText(lines.join("\n")) }];
}
