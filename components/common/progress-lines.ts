import { type Progress, percentDone } from "../../src/archive/progress.ts";
import { grouped, plural } from "../../src/util/text.ts";
import { type Line, toned } from "./line.ts";
import { meter } from "./meter.ts";

const WIDEST_BAR = 60;

/** How far a reading of past sessions has come. */
export function progressLines(progress: Progress, width: number): Line[] {
  const { filesDone, files, bytesDone, bytes } = progress;
  const percent = percentDone(progress);
  const bar = meter(percent / 100, Math.max(1, Math.min(WIDEST_BAR, width - 7)), "accent");
  const megabytes = (count: number): string => grouped(Math.ceil(count / 2 ** 20));
  const counts = `${grouped(filesDone)} of ${plural(files, "file")} · ${megabytes(bytesDone)} of ${megabytes(bytes)} MB`;
  return [[...bar, ` ${percent}%`], [toned("muted", files > 0 ? counts : "Looking for files")]];
}
