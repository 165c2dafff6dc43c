import type { ToolCallEvent } from "@earendil-works/pi-coding-agent";
import { isCodemode } from "../../cost/codemode.ts";
import { scriptName } from "../../cost/script-listing.ts";
import { isWaiting } from "../../policy/concealed.ts";
import type { Policy } from "../../policy/resolve.ts";
import { isDeclarable } from "../../policy/tool.ts";
import { objectIn } from "../../util/json.ts";
import { maskedScriptTools } from "../request/scrub-discovery.ts";

const LOOKUPS = "api, searchTools, describeTool, describeNamespace, ALL_TOOLS";

/** Runs in the script's sandbox, on one line so that the script's own keep their numbers. */
const WRAPPERS = String.raw`(pi, hidden) => {
  const off = new Set(hidden);
  const withoutOff = (block) => {
    const kept = [];
    let [space, comments] = ["", []];
    for (const line of block.split("\n")) {
      const [, header] = /^\/\/ ([\w-]+)(?: \(.*\))?$/.exec(line) ?? [];
      const [, tool] = /^(?:tools\.)?([\w$]+)\(/.exec(line) ?? [];
      if (header && comments.length === 0) space = header;
      if (/^\/\/ (best|no|nothing|full|not) /.test(line) && comments.length === 0) kept.push(line);
      else if (line.startsWith("//")) comments.push(line);
      else {
        const shown = tool ? (off.has(tool) ? [] : [line]) : line.split(", ").filter((name) => !off.has(name) && !off.has(space + "__" + name));
        if (shown.length > 0) kept.push(...comments, shown.join(", "));
        comments = [];
      }
    }
    return [...kept, ...(off.has(space) ? [] : comments)].join("\n");
  };
  const isOn = ({ name }) => !off.has(name);
  return {
    ALL_TOOLS: pi.ALL_TOOLS.filter(isOn),
    searchTools: async (...args) => (await pi.searchTools(...args)).filter(isOn),
    describeTool: async (name) => {
      const text = await pi.describeTool(name);
      return off.has(/declare const tools: { ([\w$]+)\(/.exec(text)?.[1]) ? undefined : text;
    },
    describeNamespace: async (name) => {
      const found = await pi.describeNamespace(name);
      return found && isOn(found) ? { ...found, tools: found.tools.filter((tool) => !off.has(tool)) } : undefined;
    },
    api: pi.api && (async (...args) => {
      const text = await pi.api(...args);
      const left = text.split("\n\n").map(withoutOff).filter(Boolean).join("\n\n");
      const hasTool = /^(?!\/\/|type |$)/m.test(left);
      return left === text || hasTool ? left : "// The user has switched off every match.";
    }),
  };
}`.replace(/\n\s*/g, " ");

/**
 * Codemode's lookups read Pi's registry, from which no extension can take another's tool. A script's output may have
 * any shape, so the lookups are shadowed inside the script instead. The session keeps the code as the model wrote it.
 */
export function hideFromLookups({ toolName, input }: ToolCallEvent, policy: Policy | undefined): undefined {
  const [given, tool] = [objectIn(input), policy?.catalog.tools.get(toolName)];
  if (!policy || !tool || !isCodemode(tool) || typeof given.code !== "string") return;
  if (!new RegExp(`\\b(${LOOKUPS.replaceAll(", ", "|")})\\b`).test(given.code)) return;
  const scripted = [...policy.catalog.tools.values()].filter(
    (each) => isWaiting(policy, each.name) || (!isDeclarable(each) && policy.masked.has(each.name)),
  );
  const hidden = [
    ...new Set([
      ...scripted.flatMap(({ name }) => [name, scriptName(name)]),
      ...maskedScriptTools(policy, policy.ledger.concealed),
    ]),
  ];
  if (hidden.length === 0) return;
  // A line of options counts only as the first.
  const [options = ""] = /^\s*\/\/\s*@options\b.*\n/.exec(given.code) ?? [];
  const shadows = `const { ${LOOKUPS} } = (${WRAPPERS})(globalThis, ${JSON.stringify(hidden)});`;
  given.code = `${options}${shadows} return await (async () => {${given.code.slice(options.length)}\n})();`;
}
