import { type Command, JSON_FLAG } from "../../commands/command.ts";
import type { Host } from "../../pi/host.ts";

export function suggestCommand(host: Host): Command {
  return {
    syntax: ["suggest"],
    flags: [JSON_FLAG],
    summary: "Find tools that recent sessions paid for and never called",
    run: async (invocation) => (await import("./run.ts")).runSuggest(host, invocation),
  };
}
