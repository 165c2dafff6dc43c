import { type Command, type Feature, JSON_FLAG, type Needs } from "../feature.ts";

type Uses = Needs<"store" | "refresh" | "commit" | "awaitServers" | "sessionDir" | "books">;

export function suggest(session: Uses): Feature {
  const row: Command = {
    syntax: ["suggest"],
    flags: [JSON_FLAG],
    summary: "Find tools and skills that recent sessions paid for and never used",
    run: async (invocation) => (await import("./run.ts")).runSuggest(session, invocation),
  };
  return { tbox: [row] };
}
