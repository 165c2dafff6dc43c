// The rows of the tab, and where Enter leads from each.
import { homedir } from "node:os";
import { type Amount, nameIn, partKey, type Statement } from "../../archive/statement.ts";
import { percent } from "../../cost/estimate.ts";
import { localTime, plural, shortPath } from "../../util/text.ts";
import type { RecordPlace } from "../feature.ts";
import type { Group } from "./groups.ts";
import { kindOf, nameOf, type Part } from "./parts.ts";
import type { Dimension, Filter } from "./selection.ts";
import type { CarriedResult, Prompt } from "./session-detail.ts";
import type { Source } from "./source.ts";
import { type Tally, unitOf } from "./tally.ts";

export interface Row extends Amount {
  readonly name: string;
  readonly note: string;
  /** Enter opens the level with this added to the filter, or else this place in Blackbox. */
  readonly narrows?: Filter;
  readonly record?: RecordPlace;
  /** The session whose title follows the name, once that has been read. */
  readonly titled?: Statement;
}

export function partRow(part: Part, tally: Tally): Row {
  const { path, cost, tokens } = part;
  const name = kindOf(path.at(-1) ?? "") === "file" ? shortPath(nameOf(path)) : nameOf(path);
  return { name, note: noteOn(part, tally), cost, tokens, narrows: { part: path } };
}

function noteOn(part: Part, tally: Tally): string {
  const last = part.path.at(-1) ?? "";
  const times = (count: number | undefined, noun: string, never: string): string =>
    count ? plural(count, noun) : never;
  if (last.startsWith("skill:")) return times(tally.skillUses[nameIn(last)], "use", "never used");
  if (part.path.length > 1) return "";
  if (last === "lost") return plural(tally.events.losses, "time");
  if (last === "unrecorded") return "by an older Pi";
  if (!last.startsWith("tool:")) return "";
  const unit = unitOf(tally);
  const results = tally.parts[partKey(last, "results")]?.[unit] ?? 0;
  const calls = times(tally.calls[nameIn(last)], "call", "never called");
  return results > part[unit] / 2 ? `${calls}, ${percent(results / part[unit])} results` : calls;
}

export function groupRow(dimension: Dimension, group: Group, source: Source): Row {
  const { key, cost, tokens, sessions, requests } = group;
  const shared = { cost, tokens, narrows: { [dimension]: key } };
  const [first] = sessions;
  if (dimension === "session" && first) {
    const name = source.isOpen(first) ? "This session" : localTime(first.startedAt).slice(5, 16);
    return { ...shared, name, note: `${first.parent ? "fork, " : ""}${folderName(first.project)}`, titled: first };
  }
  if (dimension !== "model") {
    const name = dimension === "project" ? projectName(key) : key;
    return { ...shared, name, note: plural(sessions.size, "session") };
  }
  const terms = cost === 0 ? "no prices" : source.isSubscription(key) ? "list prices" : undefined;
  return { ...shared, name: key, note: terms ?? plural(requests, "request") };
}

export function promptRow({ entry, text, requests, cost, tokens }: Prompt, path: string | undefined): Row {
  return { name: text, note: plural(requests, "request"), cost, tokens, record: { path, entry } };
}

export function resultRow({ entry, tool, subject, cost, tokens }: CarriedResult, path: string | undefined): Row {
  return { name: `${tool} ${subject}`, note: "", cost, tokens, record: { path, entry } };
}

function projectName(folder: string): string {
  const home = homedir();
  const isAtHome = folder.startsWith(home) && /^([\\/]|$)/.test(folder.slice(home.length));
  return isAtHome ? `~${folder.slice(home.length)}` : folder || "(unknown)";
}

function folderName(folder: string): string {
  return folder.split(/[\\/]/).at(-1) ?? "";
}
