// Tells the results that say what to do from those that only say what was found.
import { TOOLBOX_TOOL, withoutServer } from "../policy/tool.ts";
import type { JsonObject } from "../util/json.ts";

/** A call that has run, be it the model's own or one from a script. */
export interface Call {
  readonly tool: string;
  readonly args: JsonObject;
}

/** `answer` is the user's, and `report` a subagent's. Any other result has no kind. */
export type ResultKind = "answer" | "instruction" | "plan" | "report" | "todo";

/** Matched against a tool's name in lower case, with a space between its words. */
const TOOL_KINDS: readonly (readonly [ResultKind, RegExp])[] = [
  [
    "answer",
    /^ask$|^(?!.*\b(get|list|search|fetch|read)\b).*\bquestions?\b|\b(questionnaire|interview|clarify|ask (the )?(user|human)|(user|human) (input|feedback))\b/,
  ],
  ["todo", /\btodo|\btasks? list\b/],
  ["plan", /\bplan\b/],
  ["report", /^(agent|task)( output| result)?$|\b(sub ?agents?|delegate|(spawn|run|wait|dispatch) agents?)\b/],
  ["instruction", /^((load|read|use|get|activate) )?skills?$/],
];

const FILE_KINDS: readonly (readonly [ResultKind, RegExp])[] = [
  ["instruction", /(^|\/)(agents?|claude|gemini|qwen|skill|(append_)?system|conventions)(\.override|\.local)?\.md$/],
  ["instruction", /(^|\/)\.(cursor|windsurf|cline)rules$|[.-]instructions\.md$|(^|\/)\.\w+\/rules\/[^/]+$/],
  ["plan", /(^|[/_.-])plans?(\/[^/]+|[_.-][^/]*)?\.md$/],
  ["todo", /(^|\/)(todos?|tasks)\.(md|txt)$/],
];
const PROSE_FILE = /\.(mdx?|markdown|txt|rst)$/;
const PRINTS_A_FILE = /(^|[\s;&|(])(cat|head|tail|sed|nl|bat|less|type|get-content)\s/i;
/** Pi names a skill's file so in the prompt, and in the message that `/skill:name` sends. */
const SKILL_LOCATION = /<location>([^<\n]+)<\/location>|<skill name="[^"\n]*" location="([^"\n]+)"/g;

/** Sorts results in the order of their branch, as it learns on the way where the skills are. */
export class ResultSorter {
  /** The model may give a path from anywhere, so these hold only a folder's name, or that and a lone skill's. */
  readonly #skillFolders = new Set(["skills"]);
  readonly #skillFiles = new Set<string>();
  readonly #toolKinds = new Map<string, ResultKind | undefined>();

  noticeSkills(text: string): void {
    for (const [, listed, invoked] of text.matchAll(SKILL_LOCATION)) this.#addSkill(tidy(listed ?? invoked ?? ""));
  }

  /** The first call is the result's own. */
  kindOf(calls: readonly Call[]): ResultKind | undefined {
    const kinds: (ResultKind | undefined)[] = [];
    for (const call of calls) {
      if (!this.#toolKinds.has(call.tool)) this.#toolKinds.set(call.tool, kindOfTool(call.tool));
      kinds.push(this.#toolKinds.get(call.tool), ...this.#kindsOfFiles(call));
    }
    return kinds.includes("answer") ? "answer" : kinds.find(Boolean);
  }

  #kindsOfFiles(call: Call): (ResultKind | undefined)[] {
    const paths = pathsReadBy(call);
    // Source code, which is most of what is read, can pass none of the tests below.
    if (!paths.some((path) => PROSE_FILE.test(path) || path.includes("rules"))) return [];
    for (const path of paths) if (path.endsWith("skill.md")) this.#addSkill(path);
    // A command may change to the skill's folder first.
    const isInSkill = paths.some((path) =>
      path.split("/").some((part) => part !== path && this.#skillFolders.has(part)),
    );
    return paths.map((path) => {
      const isSkill = (isInSkill && PROSE_FILE.test(path)) || this.#skillFiles.has(path.split("/").slice(-2).join("/"));
      return isSkill ? "instruction" : FILE_KINDS.find(([, pattern]) => pattern.test(path))?.[0];
    });
  }

  #addSkill(path: string): void {
    const [folder = "", file] = path.split("/").slice(-2);
    if (file === "skill.md" && folder !== ".") this.#skillFolders.add(folder);
    else this.#skillFiles.add(`${folder}/${file}`);
  }
}

export function kindOfTool(tool: string): ResultKind | undefined {
  // What `toolbox` says by itself is how to call the other tools.
  if (tool === TOOLBOX_TOOL) return "instruction";
  const words = withoutServer(tool)
    .replace(/(?<=[a-z])(?=[A-Z])|[_.-]+/g, " ")
    .toLowerCase();
  return TOOL_KINDS.find(([, pattern]) => pattern.test(words))?.[0];
}

export function pathsReadBy({ tool, args }: Call): string[] {
  const { command, path = args.file_path } = args;
  if (typeof command === "string") {
    const words = PRINTS_A_FILE.test(command) ? tidy(command).split(/[\s;&|()<>"']+/) : [];
    const folder = words[0] === "cd" ? words[1] : undefined;
    return folder ? words.slice(2).map((word) => (/^[/~]/.test(word) ? word : `${folder}/${word}`)) : words;
  }
  return typeof path === "string" && /read|view|open|get_file/i.test(tool) ? [tidy(path)] : [];
}

function tidy(path: string): string {
  return path.trim().replaceAll("\\", "/").toLowerCase();
}
