import { TOOLBOX_TOOL } from "../../policy/tool.ts";
import type { JsonObject } from "../../util/json.ts";
import { isObject, itemsIn, objectIn } from "../../util/json.ts";
import type { Call } from "./parameters.ts";
import { ACTIONS, PARAMETERS } from "./parameters.ts";

const OTHER_VERBS = new Map(
  Object.entries({
    borrow: "activate",
    load: "activate",
    return: "deactivate",
    run: "call",
    execute: "call",
    invoke: "call",
  }),
);
const ARGUMENT_KEYS = ["arguments", "args", "input", "parameters", "params"];
const RISK_KEYS = ["riskAcknowledged", "riskJustification"];

/** Reads a call as models really write it, wherever that has one meaning. Pi validates the rest. */
export function tidyCall(raw: unknown): Call {
  const given = Object.entries(objectIn(raw)).map(([key, value]) => [key, tidyField(key, value)] as const);
  const fields: JsonObject = Object.fromEntries(given.filter(([key, value]) => !isBlank(key, value)));
  const request = nestedRequest(fields);
  if (request) return tidyCall(request);
  const action = actionOf(fields);
  const { tool, arguments: _unused, ...rest } = fields;
  if (action === "call") return { ...withArguments(withOneTool(fields), objectIn(raw)), action };
  const tools = tool === undefined ? rest.tools : [...itemsIn(rest.tools), ...[tool].flat()];
  return { ...rest, ...(tools !== undefined && { tools }), action } as Call;
}

/** The request that was put where a tool's arguments go. Undefined if they could be the arguments of the tool named. */
function nestedRequest(fields: JsonObject): JsonObject | undefined {
  const holder = ARGUMENT_KEYS.find((key) => isObject(parsed(fields[key])));
  if (!holder) return undefined;
  const inner = objectIn(parsed(fields[holder]));
  const { [holder]: _inner, tool, ...outer } = fields;
  const hasArguments = ARGUMENT_KEYS.some((key) => key in inner);
  if (tool !== undefined && tool !== TOOLBOX_TOOL) {
    const repeatsCall = inner.tool === tool && (hasArguments || inner.action === "call");
    return repeatsCall && Object.keys(inner).every(isOurs) ? { ...outer, ...inner } : undefined;
  }
  if (actionOf(fields) === "call") {
    const namesTool = "tools" in outer || "name" in outer;
    const isRequest = "action" in inner || "tool" in inner || ("name" in inner && hasArguments);
    return isRequest && !namesTool ? { ...outer, ...inner } : undefined;
  }
  return Object.keys(inner).every(isOurs) ? { ...inner, ...outer } : undefined;
}

function isOurs(key: string): boolean {
  return Object.hasOwn(PARAMETERS.properties, key);
}

/** A list may come as one string. */
function tidyField(key: string, value: unknown): unknown {
  if (key !== "tools" && key !== "toolsets") return value;
  const names = typeof value === "string" ? value.split(/[,"[\]]/) : value;
  return Array.isArray(names) ? names.filter((name) => !isBlank("", name)) : names;
}

/** What models put in a field that they do not mean. */
function isBlank(key: string, value: unknown): boolean {
  if (typeof value === "string") return value.trim() === "";
  if (typeof value === "object") return Object.keys(value ?? {}).length === 0;
  return key === "ttl" && value === 0;
}

function actionOf(fields: JsonObject): unknown {
  const has = (...keys: string[]): boolean => keys.some((key) => key in fields);
  if (typeof fields.action === "string") {
    const verb = fields.action.trim().toLowerCase();
    return OTHER_VERBS.get(verb) ?? verb;
  }
  if (has("action")) return fields.action;
  if (has("tool", ...ARGUMENT_KEYS)) return "call";
  // A query narrowed to some toolsets reads just like a loan with its reason.
  if (has("query") !== has("tools", "toolsets")) return has("query") ? "search" : "activate";
  throw new Error(`toolbox needs an action: ${ACTIONS.join(", ")}.`);
}

function withOneTool({ tools, ...fields }: JsonObject): JsonObject {
  const { name, ...unnamed } = fields;
  const names = [...new Set([fields.tool ?? [], tools ?? []].flat())];
  if (names.length > 1) throw new Error("call runs one tool. Make one call for each, side by side if you like.");
  return names.length === 0 && name !== undefined
    ? { ...unnamed, tool: name }
    : { ...fields, ...(names.length > 0 && { tool: names[0] }) };
}

/** With no `arguments`, the fields that are not ours are the tool's: running it without them would be another call. */
function withArguments(fields: JsonObject, raw: JsonObject): JsonObject {
  const strays = Object.keys(fields).filter((key) => !isOurs(key));
  const holder =
    "arguments" in fields
      ? "arguments"
      : strays.length === 1 && ARGUMENT_KEYS.find((key) => key === strays[0] && isObject(parsed(fields[key])));
  const given = holder ? parsed(fields[holder]) : Object.fromEntries(strays.map((key) => [key, raw[key]]));
  const own = Object.fromEntries(Object.entries(fields).filter(([key]) => isOurs(key) && key !== "arguments"));
  if (!isObject(given)) return { ...own, unreadable: JSON.stringify(given) };
  const { risk = [], args = [] } = Object.groupBy(Object.entries(given), ([key]) =>
    RISK_KEYS.includes(key) ? "risk" : "args",
  );
  return { ...Object.fromEntries(risk), ...own, arguments: Object.fromEntries(args) };
}

function parsed(value: unknown): unknown {
  try {
    return typeof value === "string" ? (JSON.parse(value) ?? {}) : value;
  } catch {
    return value;
  }
}
