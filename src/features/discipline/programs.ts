import { findOnPath } from "../../config/programs.ts";

/** The programs behind Pi's search tools, under each name that Pi tries. */
const PROGRAMS: Readonly<Record<string, readonly string[]>> = { grep: ["rg"], find: ["fd", "fdfind"] };

/** The program that a built-in tool needs and that is not installed. */
export function absentProgram(tool: string): string | undefined {
  const names = PROGRAMS[tool] ?? [];
  return names.some((name) => findOnPath(name)) ? undefined : names[0];
}

/** Whether Pi would fetch a missing program at the tool's first use. */
export function piCanDownload(): boolean {
  const hasBuild = ["darwin", "linux", "win32"].includes(process.platform) && ["x64", "arm64"].includes(process.arch);
  return hasBuild && !/^(1|true|yes)$/i.test(process.env.PI_OFFLINE ?? "");
}
