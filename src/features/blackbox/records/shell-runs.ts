import type { JsonObject } from "../../../util/json.ts";
import { stringIn } from "../../../util/json.ts";
import type { Draft, Status } from "../record.ts";
import { runsTests } from "../syntax/test-runners.ts";
import { numberIn } from "./fields.ts";

export function shellDraft(command: string, output: string, title: string): Draft {
  return {
    kind: runsTests(command) ? "test" : "command",
    title,
    sections: [
      { title: "Command", format: "shell", text: command },
      { title: "Output", format: "output", text: output },
    ],
  };
}

/** A `!command` that the user ran. */
export function userShellDraft(message: JsonObject): Draft {
  const command = stringIn(message.command);
  const exitCode = numberIn(message.exitCode);
  const ended: Status = exitCode ? "failed" : "completed";
  const status = message.cancelled === true ? "cancelled" : ended;
  const file = stringIn(message.fullOutputPath);
  const note = message.truncated === true ? `[Pi kept only the end.${file && ` The whole output: ${file}`}]\n` : "";
  return { ...shellDraft(command, note + stringIn(message.output), `$ ${command}`), status, exitCode };
}
