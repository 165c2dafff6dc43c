import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

interface Row {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
}

/** These process groups, and every group that a descendant has started, as Pi's own bash tool does. */
export function withDescendantGroups(groups: readonly number[]): number[] {
  const rows = processTable();
  const children = Map.groupBy(rows, ({ parent }) => parent);
  const members = Map.groupBy(rows, ({ group }) => group);
  const found = new Set(groups);
  for (const group of found) {
    for (const { pid } of members.get(group) ?? []) for (const child of children.get(pid) ?? []) found.add(child.group);
  }
  return [...found];
}

/** Whether anyone was there. Signal 0 only asks. */
export function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

/** Synchronous, as it also runs while Pi exits. Slim Linux images have no `ps`. */
function processTable(): Row[] {
  try {
    const lines =
      process.platform === "linux"
        ? readdirSync("/proc").flatMap(procLine)
        : execFileSync("ps", ["-A", "-o", "pid=,ppid=,pgid="], { encoding: "utf8", timeout: 2_000 }).split("\n");
    return lines.flatMap((line) => {
      const [pid, parent, group] = line.trim().split(/\s+/).map(Number);
      return pid && parent && group ? { pid, parent, group } : [];
    });
  } catch {
    return [];
  }
}

function procLine(entry: string): string[] {
  if (!/^\d+$/.test(entry)) return [];
  try {
    // pid (name) state parent group …, where the name may hold anything.
    return [readFileSync(`/proc/${entry}/stat`, "utf8").replace(/\(.*\) \S/s, "")];
  } catch {
    return [];
  }
}
