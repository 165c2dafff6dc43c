import { serverNamedBy } from "../../policy/adapter-servers.ts";
import { PINS, pinsIn, type Scope } from "../../policy/pins.ts";
import { type Decision, decisionOf, type Policy } from "../../policy/resolve.ts";
import { ruleMatches, type ToolRule, withRules } from "../../policy/tool-rules.ts";
import { KEY_PREFIX } from "../../policy/toolset.ts";
import { withAnyVersion } from "../../policy/toolset-ids.ts";
import { isObject, itemsIn, type JsonObject, objectIn } from "../../util/json.ts";
import { isPattern } from "../../util/pattern.ts";
import { Refusal } from "../../util/refusal.ts";
import { fieldsOf, type Misfit } from "../../util/shape.ts";

/**
 * A settings file with the live state pinned in it: all of it for a project, and globally only what differs from the
 * packaged defaults. Pins of toolsets that are absent here stay, as does whatever we do not understand.
 */
export function withPinsSaved(settings: JsonObject, policy: Policy, scope: Scope): JsonObject {
  const { path } = policy.pins[scope];
  refuseOtherShapes(settings, path);
  const own = objectIn(settings.tbox);
  const pins = new Map(Object.entries(objectIn(settings.toolsetDefaults)));
  const onDemand = new Set(itemsIn(own.onDemand));
  for (const [key, choice] of pinsToWrite([...pinsIn(settings, path).choices.keys()], policy, scope)) {
    const state = choice?.chosen;
    const terms = { enabled: state && state !== "off", keepBuiltIns: choice?.keepBuiltIns || undefined };
    const pin = withoutEmpty({ ...objectIn(pins.get(key)), ...terms }, "enabled", "keepBuiltIns");
    if (isEmpty(pin)) pins.delete(key);
    else pins.set(key, pin);
    if (state === "auto") onDemand.add(key);
    else onDemand.delete(key);
  }
  const toolRules = rulesToStore(itemsIn(own.toolRules), policy.rules, scope);
  const tbox = withoutEmpty({ ...own, onDemand: [...onDemand], toolRules }, "onDemand", "toolRules");
  return withoutEmpty({ ...settings, toolsetDefaults: Object.fromEntries(pins), tbox }, "toolsetDefaults", "tbox");
}

/** A settings file without its pins, on-demand markers and tool rules. */
export function withPinsCleared({ toolsetDefaults: _pins, ...settings }: JsonObject): JsonObject {
  if (!isObject(settings.tbox)) return settings;
  const { onDemand: _markers, toolRules: _rules, ...tbox } = settings.tbox;
  return withoutEmpty({ ...settings, tbox }, "tbox");
}

/** By key. No decision means that the pin goes. */
function pinsToWrite(pinned: readonly string[], policy: Policy, scope: Scope): Map<string, Decision | undefined> {
  const pinnedAs = Map.groupBy(pinned, withAnyVersion);
  const wanted = new Map<string, Decision | undefined>();
  for (const toolset of policy.catalog.toolsets.values()) {
    const { persistKey, legacyId, sharesLegacyId, defaultEnabled } = toolset;
    const decision = decisionOf(policy, toolset);
    const legacyKeys = (legacyId !== undefined && pinnedAs.get(KEY_PREFIX + legacyId)) || [];
    // A versioned pin is this package's alone. A lumped one also speaks for other projects' files, so it is overruled.
    if (!sharesLegacyId) for (const key of legacyKeys) wanted.set(key, undefined);
    const overrules = sharesLegacyId && legacyKeys.length > 0;
    if (scope === "project" || overrules || decision.chosen !== (defaultEnabled ? "on" : "off"))
      wanted.set(persistKey, decision);
    else if (pinnedAs.has(persistKey)) wanted.set(persistKey, undefined);
  }
  return wanted;
}

function rulesToStore(stored: readonly unknown[], live: readonly ToolRule[], scope: Scope): unknown[] {
  const rulesIn = (toolRules: unknown): readonly ToolRule[] => pinsIn({ tbox: { toolRules } }, "").rules;
  const items = new Map(stored.flatMap((item) => rulesIn([item]).map(({ pattern }) => [pattern, objectIn(item)])));
  const merged = withRules(rulesIn(stored), live);
  const rules = merged.filter((rule, index) => scope === "project" || hasEffect(rule, merged.slice(0, index)));
  return [
    ...stored.filter((item) => rulesIn([item]).length === 0),
    ...rules.map(({ pattern, enabled, mode, builtIn }) =>
      withoutEmpty({ ...items.get(pattern), pattern, enabled, mode, builtIn }, "mode", "builtIn"),
    ),
  ];
}

/** Tools are on unless a rule says otherwise, so an "on" rule matters only as an exception to an earlier one. */
function hasEffect({ pattern, enabled, mode, builtIn }: ToolRule, earlier: readonly ToolRule[]): boolean {
  return (
    !enabled ||
    Boolean(mode || builtIn) ||
    earlier.some(
      (rule) =>
        (!rule.enabled || rule.mode) &&
        (isPattern(pattern) || ruleMatches(rule.pattern, pattern) || serverNamedBy(rule.pattern)),
    )
  );
}

/** A single pin or rule of another shape is kept. What holds them would be lost. */
function refuseOtherShapes(settings: JsonObject, file: string): void {
  const misfits: Misfit[] = [];
  fieldsOf(PINS, settings, misfits);
  for (const { path, value, expected } of misfits) {
    const isItem = path.length > (path[0] === "tbox" ? 2 : 1) || (path.length === 2 && Array.isArray(value));
    if (isItem || value === null) continue;
    throw new Refusal(`"${path.join(".")}" in ${file} must be ${expected}. Nothing was saved. Fix it, then try again.`);
  }
}

function withoutEmpty(object: JsonObject, ...keys: string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key, value]) => !keys.includes(key) || !isEmpty(value)));
}

function isEmpty(value: unknown): boolean {
  return value === undefined || (typeof value === "object" && Object.keys(value ?? {}).length === 0);
}
