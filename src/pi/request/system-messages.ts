import type { SystemMessage } from "@earendil-works/pi-ai";
import type { Messages } from "../hooks.ts";

/** By their place in a request. The rest of a long conversation is looked at only here. */
export function systemMessagesIn(messages: Messages): Map<number, SystemMessage> {
  const found = new Map<number, SystemMessage>();
  for (let index = 0; index < messages.length; index++) {
    const message = messages[index];
    if (message?.role === "system") found.set(index, message);
  }
  return found;
}
