// Gives a recorded session, which has only sizes, words of those sizes.
import { phrase } from "../words.ts";
import { filler } from "../workload.ts";

/** The head of a PNG of 1,280 by 800 pixels. The recording has no sizes of pictures, so each is a screenshot. */
export const PICTURE = Buffer.from("89504e470d0a1a0a0000000d4948445200000500000003200802000000", "hex").toString(
  "base64",
);
const LONGEST_PATH = 80;
const FAILED_COMMAND = "\n\nCommand exited with code 1";

/** The session's steps, with text. A call's `quotes` become `{ line, holders }`: a line, and the calls that gave it. */
export function scriptOf({ steps }) {
  const calls = callsOf(steps.flatMap((step) => step.calls));
  return steps.map(({ second, prompt = 0, note = 0, usage, thinking, text, calls: recorded }, at) => {
    const [input, cacheRead, cacheWrite, output] = usage;
    const startsRun = at === 0 || steps[at - 1].calls.length === 0;
    return {
      second,
      startsRun,
      // Pi starts no run without a prompt, and drops an empty answer.
      prompt: filler(prompt, at) || (startsRun ? "Go on." : ""),
      text: filler(text, at + 1) || (recorded.length === 0 ? "Done." : ""),
      note: filler(note, at + 2),
      summary: filler(thinking, at + 3),
      usage: { input, cacheRead, cacheWrite, output },
      calls: calls.splice(0, recorded.length),
    };
  });
}

function callsOf(recorded) {
  const seeds = seedsOf(recorded);
  const calls = recorded.map(({ tool, failed, images = 0 }, at) => ({ id: `call_${at}`, tool, failed, images }));
  const quotedLines = new Map(seeds.map((seed) => [seed, new Set()]));
  for (const [at, { quotes = [] }] of recorded.entries()) {
    calls[at].quotes = quotes.map((results, list) => {
      const line = `const quoted_${at}_${list} = ${phrase(at + list, 3, ".")};`;
      for (const result of results) quotedLines.get(seeds[result]).add(line);
      return { line, holders: results.map((result) => calls[result]) };
    });
  }
  for (const [at, call] of recorded.entries()) {
    const seed = seeds[at];
    calls[at].args = argumentsOf(call, pathOf(call.file, recorded), calls[at].quotes, seed);
    calls[at].result = resultOf(call, [...quotedLines.get(seed)], seed);
  }
  return calls;
}

/** Reads share a seed, and so their text, if they have the same sizes and their file was not changed in between. */
function seedsOf(recorded) {
  const readsByFile = new Map();
  return recorded.map(({ tool, file, argChars, resultChars, failed }, at) => {
    if (failed || file === undefined) return at;
    if (tool === "edit" || tool === "write") readsByFile.delete(file);
    if (tool !== "read") return at;
    const sizes = `${argChars} ${resultChars}`;
    readsByFile.set(file, { [sizes]: at, ...readsByFile.get(file) });
    return readsByFile.get(file)[sizes];
  });
}

/** A path is as long as the shortest call on its file allows. */
function pathOf(file, recorded) {
  if (file === undefined) return undefined;
  const shortestCall = Math.min(...recorded.filter((call) => call.file === file).map(({ argChars }) => argChars));
  const length = Math.min(LONGEST_PATH, shortestCall - JSON.stringify({ path: "" }).length);
  return `file${file}.ts`.padStart(length, "src/module/");
}

function argumentsOf({ tool, argChars }, path, quotes, seed) {
  const shaped = (text) => {
    if (tool === "bash") return { command: text };
    if (tool === "write") return { path, content: text };
    if (tool !== "edit") return { path, input: text };
    const half = Math.floor(text.length / 2);
    const oldText = [...quotes.map(({ line }) => line), text.slice(0, half)].join("\n");
    return { path, edits: [{ oldText, newText: text.slice(half) }] };
  };
  const room = argChars - JSON.stringify(shaped("")).length;
  // A read with room for more than its path was of a part of the file.
  if (tool === "read") return room > 0 ? { path, offset: seed + 1 } : { path };
  return shaped(filler(Math.max(0, room), seed).replaceAll("\n", " "));
}

/** Quoted lines stand anywhere in a result, so that an excerpt or a cut keeps them only by chance. */
function resultOf({ tool, resultChars, failed }, quotedLines, seed) {
  const ending = tool === "bash" && failed ? FAILED_COMMAND : "";
  const room = resultChars - ending.length - quotedLines.join("\n").length;
  const lines = filler(Math.max(1, room), seed).split("\n");
  for (const [at, line] of quotedLines.entries()) lines.splice(((seed + at + 1) * 7_919) % lines.length, 0, line);
  return lines.join("\n") + ending;
}
