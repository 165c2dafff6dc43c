// The tools, the user and the clock of a replay. They follow the cue that the scripted model writes with each answer.
import { readFileSync } from "node:fs";

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
const noteOf = (content) => ({ customType: "note", content, display: false });

export default function stage(pi) {
  const skipTo = installClock();
  const nextCue = () => {
    const cue = readJson("cue.json");
    skipTo(cue.now);
    return cue;
  };

  pi.on("input", ({ source }) =>
    source === "extension" ? undefined : { action: "transform", text: nextCue().prompt },
  );
  pi.on("before_agent_start", () => {
    const { note } = nextCue();
    return note ? { message: noteOf(note) } : undefined;
  });

  async function execute(callId) {
    const { results, prompt, note, isLast } = nextCue();
    // Pi joins two ids for OpenAI's Responses API.
    const result = results.find(({ id }) => id === callId.split("|")[0]);
    if (result === results[0] && prompt) pi.sendUserMessage(prompt, { deliverAs: "steer" });
    if (result === results[0] && note) pi.sendMessage(noteOf(note), { deliverAs: "steer" });
    return { content: result.content, details: {}, isError: result.failed, terminate: isLast };
  }
  for (const tool of readJson("tools.json")) pi.registerTool({ ...tool, label: tool.name, execute });
}

/** Gives a function that moves `Date` on. The clock still runs, as Pi orders a compaction and an answer by time. */
function installClock() {
  const realNow = Date.now;
  let skipped = 0;
  Date.now = () => realNow() + skipped;
  globalThis.Date = new Proxy(Date, {
    construct: (RealDate, args, target) => Reflect.construct(RealDate, args.length > 0 ? args : [Date.now()], target),
  });
  return (time) => {
    skipped = Math.max(skipped, time - realNow());
  };
}
