import { type Command, JSON_FLAG } from "../../commands/command.ts";
import type { Needs } from "../../pi/session.ts";
import type { Feature } from "../feature.ts";

type Uses = Needs<"store" | "refresh" | "commit" | "awaitServers" | "piSettings">;

export function suggest(session: Uses): Feature {
  const row: Command = {
    syntax: ["suggest"],
    flags: [JSON_FLAG],
    summary: "Find tools that recent sessions paid for and never called",
    run: async (invocation) => (await import("./run.ts")).runSuggest(session, invocation),
  };
  return { tbox: [row] };
}
