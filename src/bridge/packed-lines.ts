const PACKED_LINE = /\p{Cc}\]8;;pi-line:([\w-]*)\p{Cc}\.\p{Cc}\]8;;\p{Cc}/u;

/**
 * Ink takes each cell apart and joins it again, which on a whole screen costs more than a frame has.
 * So a line that is ready and has its row to itself crosses Ink as one cell: a link whose target is the line.
 */
export function packLine(line: string): string {
  return `\x1b]8;;pi-line:${Buffer.from(line).toString("base64url")}\x07.\x1b]8;;\x07`;
}

export function unpackLine(row: string): string {
  return row.replace(PACKED_LINE, (_link, line: string) => Buffer.from(line, "base64url").toString());
}
