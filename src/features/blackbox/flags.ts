import type { Flag } from "../feature.ts";

export const SESSION_FLAG: Flag = {
  name: "session",
  summary: "Open another session: by its id, or last for this project's previous one",
  value: { label: "<id|last>", suggest: () => [{ value: "last" }] },
};
