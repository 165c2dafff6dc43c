const PI_MARKER = /\p{Cc}_pi:([^\p{Cc}]+)\p{Cc}/gu;
const LINK_OPEN = "\x1b]8;;pi-marker:";
const LINK_CLOSE = "\x1b]8;;\x07";
const MARKED_CELL = /\p{Cc}\]8;;pi-marker:([^\p{Cc}]*)\p{Cc}(.*?)\p{Cc}\]8;;\p{Cc}/u;

/**
 * Ink strips pi-tui's cursor markers, which input methods need, and keeps links.
 * So the cursor's cell crosses Ink as a link whose target names the markers before and after it.
 */
export function hideCursorMarkers(line: string): string {
  const [first, ...later] = line.matchAll(PI_MARKER);
  if (!first) return line;
  const names = [first, ...later].map((marker) => marker[1] ?? "");
  const last = later.at(-1);
  const end = last ? last.index + last[0].length : line.length;
  const cell = line.slice(first.index, end).replace(PI_MARKER, "");
  return `${line.slice(0, first.index)}${LINK_OPEN}${names.join(",")}\x07${cell}${LINK_CLOSE}${line.slice(end)}`;
}

export function restoreCursorMarkers(line: string): string {
  return line.replace(MARKED_CELL, (_link, target: string, cell: string) => {
    const markers = (closing: boolean): string[] =>
      target
        .split(",")
        .filter((name) => name.startsWith("/") === closing)
        .map((name) => `\x1b_pi:${name}\x07`);
    return [...markers(false), cell, ...markers(true)].join("");
  });
}
