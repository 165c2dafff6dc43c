// Times what slim adds to one request. Usage: node test/bench/slim.ts
import { createSlimmer } from "../../src/host/slim-request.ts";

const properties = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`p${at}`, { type: "string", description: "A value." }]));
const $defs = Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`d${at}`, { properties: properties(6) }]));

// Every schema loses something, and one in four has definitions, as on the five real servers.
const toolsAdded = Array.from({ length: 1000 }, (_, at) => ({
  name: `tool_${at}`,
  description: "A tool.",
  parameters:
    at % 4 === 0
      ? { type: "object", properties: { ...properties(5), body: { $ref: "#/$defs/d3" } }, $defs }
      : { $schema: "http://json-schema.org/draft-07/schema#", type: "object", properties: properties(6), required: [] },
}));
const conversation = Array.from({ length: 10_000 }, () => ({ role: "user", content: "hi", timestamp: 2 }));
const transcript = JSON.stringify([{ role: "system", content: "", toolsAdded, timestamp: 1 }, ...conversation]);

const slim = createSlimmer();
const [first, ...later] = Array.from({ length: 101 }, () => {
  // Pi hands each request a fresh copy.
  const messages = JSON.parse(transcript);
  const start = performance.now();
  slim(messages);
  return performance.now() - start;
});
later.sort((a, b) => a - b);
console.log(
  `1,000 tools, 10,000 messages: ${first.toFixed(1)} ms for the first request, then a median of ${later[50].toFixed(2)} ms`,
);
