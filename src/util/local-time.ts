/** `2026-03-02 14:05:09` in the user's zone. */
export function localTime(time: number | undefined): string {
  if (time === undefined) return "";
  const shifted = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 19).replace("T", " ");
}
