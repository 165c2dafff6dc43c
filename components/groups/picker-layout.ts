export interface PickerLayout {
  readonly rows: number;
  readonly notices: number;
  readonly detail: boolean;
  /** Whether blank lines set the list apart. */
  readonly spaced: boolean;
}

const WINDOW_ROWS = 8;
/** The search field and the running cost. */
const FIXED_LINES = 2;

/** Shares out a short terminal's lines: the notice first, then the list, the detail line and the spacing. */
export function pickerLayout(height: number, rowCount: number, noticeCount: number): PickerLayout {
  const room = height - FIXED_LINES;
  const notices = Math.max(1, Math.min(noticeCount, room - 1));
  const rows = Math.max(1, Math.min(WINDOW_ROWS, rowCount, room - notices));
  const spare = room - notices - rows;
  return { rows, notices, detail: spare >= 1, spaced: spare >= 3 };
}
