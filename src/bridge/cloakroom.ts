/** Ink fills a cell for each column of each row, and lets longer lines run on. So a narrow canvas is a fast one. */
export const CANVAS_COLUMNS = 1;
/** Room for any ticket, so that Ink never wraps one. */
export const TICKET_COLUMNS = 16;

/**
 * Ink takes each cell apart and joins it again, which on a whole screen costs more than a frame has.
 * So finished lines wait here, while Ink lays out an empty block of their height with a ticket in its corner.
 */
export class Cloakroom {
  readonly #blocks = new Map<string, readonly string[]>();
  #issued = 0;

  /** Gives the ticket. */
  deposit(lines: readonly string[]): string {
    const ticket = `@lines${(this.#issued++).toString(36)}`;
    this.#blocks.set(ticket, lines);
    return ticket;
  }

  discard(ticket: string): void {
    this.#blocks.delete(ticket);
  }

  /** The rows of Ink's frame, with each block's lines in place. */
  redeem(frame: string): string[] {
    const rows = frame.split("\n");
    for (const [top, row] of [...rows].entries()) {
      for (const [offset, line] of this.#blocks.get(row)?.entries() ?? []) rows[top + offset] = line.trimEnd();
    }
    return rows;
  }
}
