import type { RequestStep } from "../../pi/hooks.ts";
import { systemMessagesIn } from "../../pi/request/places.ts";
import { PROMPT_SECTION } from "./rules.ts";

const BASH_RULE = /^- Use (bash|PowerShell|bash or PowerShell) for file operations like .*\n/m;

/**
 * The fallback for when none of Pi's search tools can be active: Pi's rule is left out for as long as ours are in the
 * prompt. It goes by the transcript alone, so that a message which a provider has cached never changes.
 */
export const withoutBashRule: RequestStep = (messages, { places }) => {
  let result: typeof messages | undefined;
  let [hasOurs, written, sent] = [false, "", ""];
  for (const [index, message] of systemMessagesIn(messages, places)) {
    const { rules, [PROMPT_SECTION]: ours } = message.sections ?? {};
    if (ours !== undefined) hasOurs = Boolean(ours);
    if (rules !== undefined) written = sent = rules ?? "";
    const wanted = hasOurs ? written.replace(BASH_RULE, "") : written;
    if (wanted === sent) continue;
    sent = wanted;
    result ??= messages.slice();
    result[index] = { ...message, sections: { ...message.sections, rules: wanted } };
  }
  return result;
};
