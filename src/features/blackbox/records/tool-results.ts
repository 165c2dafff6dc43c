import { type JsonObject, objectIn } from "../../../util/json.ts";
import type { Draft, Section, Status } from "../record.ts";
import { titleOf } from "./excerpt.ts";
import { numberIn, stringIn, visibleText } from "./fields.ts";
import { nestedCallsOf } from "./nested-calls.ts";
import { pathIn, scriptWritesFiles, shownArguments, subjectOf, withoutEcho, writesFiles } from "./payloads.ts";
import { shellDraft } from "./shell-runs.ts";

/** `call` is empty for a result whose call is not on the branch. */
export function toolDraft(result: JsonObject, call: JsonObject): Draft {
  const tool = titleOf(stringIn(result.toolName) || stringIn(call.name)) || "unknown tool";
  const output = visibleText(result.content);
  const status = statusOf(result.isError === true, output);
  const nested = nestedCallsOf(result);
  const called = nested?.calls.map((call) => call.tool) ?? [];
  const draft = describe(tool, call.arguments, output, status, called);
  return {
    ...draft,
    sections: nested ? draft.sections.toSpliced(-1, 0, nested.section) : draft.sections,
    status,
    durationMs: numberIn(result.durationMs),
    tool,
    calls: nested?.calls,
    tools: [...new Set([tool, ...called])],
  };
}

function describe(tool: string, given: unknown, output: string, status: Status, called: readonly string[]): Draft {
  const args = objectIn(given);
  const failed = status !== "completed";
  if (tool === "bash" || tool === "powershell") {
    const command = stringIn(args.command);
    const code = failed ? /Command exited with code (\d+)$/.exec(endOf(output))?.[1] : undefined;
    return { ...shellDraft(command, output, command || tool), exitCode: code ? Number(code) : undefined };
  }

  const path = titleOf(pathIn(args)) || undefined;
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
  const text = shownArguments(tool, args);
  const input: Section[] = text === "" ? [] : [{ title: "Arguments", format: "json", text }];
  const sections = [...input, shown(writesFiles(tool) ? withoutEcho(output) : output)];
  return { kind, title: `${tool} ${subjectOf(tool, args)}`, path, sections };
}

/** Pi tells an interrupted tool from a failed one by its last words alone. */
function statusOf(isError: boolean, output: string): Status {
  if (!isError) return "completed";
  return /(Command|Operation) aborted$/.test(endOf(output)) ? "cancelled" : "failed";
}

function endOf(output: string): string {
  return output.slice(-80).trimEnd();
}
