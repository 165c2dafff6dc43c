import { valueChars } from "../../../history/item.ts";
import { answersToolbox, nestedCallsIn } from "../../../policy/calls.ts";
import { RECALL_TOOL, TOOLBOX_TOOL } from "../../../policy/tool.ts";
import { type JsonObject, objectIn, stringIn } from "../../../util/json.ts";
import { oneLine } from "../../../util/text.ts";
import type { Draft, Section, Status } from "../record.ts";
import { diffOf } from "./diff.ts";
import { numberIn, visibleText } from "./fields.ts";
import { nestedCallsOf } from "./nested-calls.ts";
import { pathIn, scriptWritesFiles, shownArguments, subjectOf, withoutEcho, writesFiles } from "./payloads.ts";
import { titleOf } from "./safe-texts.ts";
import { shellDraft } from "./shell-runs.ts";

/** `call` is empty for a result whose call is not on the branch. */
export function toolDraft(stored: JsonObject, made: JsonObject): Draft {
  const [result, call] = unwrapped(stored, made);
  const tool = titleOf(stringIn(result.toolName) || stringIn(call.name)) || "unknown tool";
  const output = visibleText(result.content);
  const status = statusOf(result.isError === true, output);
  const nested = nestedCallsOf(result);
  const called = nested?.calls.map((call) => call.tool) ?? [];
  const draft = describe(tool, call.arguments, output, status, called);
  const recalled = tool === RECALL_TOOL && status === "completed" && titleOf(stringIn(objectIn(result.details).tool));
  return {
    ...draft,
    ...(tool === RECALL_TOOL && { kind: "fold", title: recalled ? `${draft.title} (${recalled})` : draft.title }),
    sections: nested ? draft.sections.toSpliced(-1, 0, nested.section) : draft.sections,
    status,
    chars: output.length + valueChars(call.arguments ?? ""),
    diff: tool === "edit" && status === "completed" ? () => diffOf(result, objectIn(call.arguments)) : undefined,
    durationMs: numberIn(result.durationMs),
    tool,
    calls: nested?.calls,
    tools: [...new Set([tool, ...called])],
  };
}

/** A call through `toolbox` reads as a call of the tool that it ran, which is the first of its nested calls. */
function unwrapped(result: JsonObject, call: JsonObject): [result: JsonObject, call: JsonObject] {
  const [own, ...calls] = answersToolbox(result) ? nestedCallsIn(result) : [];
  if (!own) return [result, call];
  return [
    { ...result, toolName: own.name, nestedCalls: { ...objectIn(result.nestedCalls), calls } },
    // Pi keeps no large arguments of a nested call.
    { arguments: own.arguments ?? objectIn(call.arguments).arguments },
  ];
}

function describe(tool: string, given: unknown, output: string, status: Status, called: readonly string[]): Draft {
  const args = objectIn(given);
  const failed = status !== "completed";
  if (tool === "bash" || tool === "powershell") {
    const command = stringIn(args.command);
    const code = failed ? /Command exited with code (\d+)$/.exec(endOf(output))?.[1] : undefined;
    return { ...shellDraft(command, output, command || tool), exitCode: code ? Number(code) : undefined };
  }

  const path = oneLine(pathIn(args)) || undefined;
  const kind = failed ? "error" : "tool";
  const shown = (text: string): Section => ({ title: failed ? "Error" : "Output", format: "output", text });
  if (tool === "edit" || tool === "write") {
    const file: Section[] = path ? [{ title: "File", format: "text", text: pathIn(args) }] : [];
    return { kind: "edit", title: `${tool} ${path ?? ""}`, path, sections: [...file, shown(withoutEcho(output))] };
  }
  if (tool === "read" && !failed) {
    const sections = [{ title: path ?? "File", format: "file", text: output } as const];
    return { kind, title: `read ${path ?? ""}`, path, sections };
  }
  if (tool === "codemode") {
    const code = stringIn(given) || stringIn(args.code);
    const writes = called.some(writesFiles) || scriptWritesFiles(code);
    const script: Section = writes
      ? { title: "Script", format: "text", text: "Omitted, as it holds what it wrote to files." }
      : { title: "Script", format: "javascript", text: code };
    const subject = called.length > 0 ? [...new Set(called)].join(", ") : script.text;
    return { kind, title: `codemode ${subject}`, sections: [script, shown(writes ? withoutEcho(output) : output)] };
  }
  // A call that `toolbox` refused still holds what it would have written.
  const withheld = tool === TOOLBOX_TOOL && writesFiles(stringIn(args.tool));
  const text = shownArguments(tool, withheld ? { action: args.action, tool: args.tool } : args);
  const input: Section[] = text === "" ? [] : [{ title: "Arguments", format: "json", text }];
  const sections = [...input, shown(writesFiles(tool) ? withoutEcho(output) : output)];
  return { kind, title: `${tool} ${withheld ? `call ${args.tool}` : subjectOf(tool, args)}`, path, sections };
}

/** Pi tells an interrupted tool from a failed one by its last words alone. */
function statusOf(isError: boolean, output: string): Status {
  if (!isError) return "completed";
  return /(Command|Operation) aborted$/.test(endOf(output)) ? "cancelled" : "failed";
}

function endOf(output: string): string {
  return output.slice(-80).trimEnd();
}
