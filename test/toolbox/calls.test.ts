import { describe, expect, test } from "vitest";
import { tidyCall } from "../../src/features/toolbox/tidy-call.ts";
import { signatureOf } from "../../src/policy/signature.ts";

describe("a call as models write it", () => {
  const call = { action: "call", tool: "x", arguments: { a: 1 } };
  const blanks = {
    tool: "",
    tools: [],
    toolsets: [""],
    profile: "",
    ttl: 0,
    arguments: {},
    riskJustification: " ",
    pin: null,
  };

  test.each([
    [
      { ...blanks, action: "search", query: "q" },
      { action: "search", query: "q" },
    ],
    [
      { ...blanks, action: "", query: "q" },
      { action: "search", query: "q" },
    ],
    [
      { action: " Borrow", tool: "x" },
      { action: "activate", tools: ["x"] },
    ],
    [{ toolsets: "a,b" }, { action: "activate", toolsets: ["a", "b"] }],
    [{ tool: "x", arguments: { a: 1 } }, call],
    [{ action: "call", tools: ["x"], arguments: '{"a":1}' }, call],
    [{ action: "run", name: "x", args: { a: 1 } }, call],
    [{ action: "call", tool: "x", a: 1 }, call],
    [
      { action: "call", tool: "x", input: "text" },
      { ...call, arguments: { input: "text" } },
    ],
    [
      { ...call, arguments: { a: 1, riskAcknowledged: true } },
      { ...call, riskAcknowledged: true },
    ],
    [
      { ...call, arguments: { a: "", ttl: 0, b: [], c: null } },
      { ...call, arguments: { a: "", ttl: 0, b: [], c: null } },
    ],
    [
      { ...call, arguments: "{a" },
      { action: "call", tool: "x", unreadable: '"{a"' },
    ],
    [{ arguments: call }, call],
    [{ action: "call", arguments: { tool: "x", arguments: { a: 1 } } }, call],
    [{ action: "call", arguments: JSON.stringify({ name: "x", args: { a: 1 } }) }, call],
    [{ action: "call", tool: "x", arguments: call }, call],
    [
      { action: "call", tool: "toolbox", arguments: { action: "search", query: "q" } },
      { action: "search", query: "q" },
    ],
    [
      { action: "search", arguments: { query: "q" } },
      { action: "search", query: "q" },
    ],
    [
      { action: "call", tool: "proxy", arguments: call },
      { action: "call", tool: "proxy", arguments: call },
    ],
    [
      { ...call, arguments: { action: "add", tool: "x" } },
      { ...call, arguments: { action: "add", tool: "x" } },
    ],
  ])("reads %j", (raw, meant) => {
    expect(tidyCall(raw)).toEqual(meant);
  });

  test.each([
    [{}, "needs an action"],
    [{ query: "q", toolsets: ["a"] }, "needs an action"],
    [{ action: "call", tool: "x", tools: ["y"] }, "runs one tool"],
  ])("refuses %j, which has no one meaning", (raw, cause) => {
    expect(() => tidyCall(raw)).toThrow(cause);
  });
});

describe("a signature", () => {
  const object = (properties, required = []) => ({ type: "object", properties, required });
  const text = { type: "string" };

  test.each([
    [{ type: "object" }, "{}"],
    [undefined, "{}"],
    [object({ a: text, b: { enum: ["x", 1] }, c: {} }, ["a"]), '{a: string, b?: "x"|1, c?: any}'],
    [
      object({ a: { type: ["string", "null"] }, b: { items: { anyOf: [{ const: "x" }, text] } } }),
      '{a?: string|null, b?: ("x"|string)[]}',
    ],
    [object({ a: { type: "array", items: object({ b: { enum: [1, 2] } }, ["b"]) } }), "{a?: {b: 1|2}[]}"],
    [
      { ...object({ a: { $ref: "#/$defs/a~1b" }, b: { $ref: "#/gone" } }), $defs: { "a/b": text } },
      "{a?: string, b?: any}",
    ],
    [object({ next: { $ref: "#" } }), "{next?: object}"],
    [{ type: "object", oneOf: [object({ a: text }, ["a"]), object({ b: text }, ["b"])] }, "{a: string}|{b: string}"],
    [{ allOf: [object({ a: text }), object({ b: text })] }, "{a?: string}&{b?: string}"],
  ])("of %j", (schema, signature) => {
    expect(signatureOf(schema)).toBe(signature);
  });

  test("gives up depth, and never a parameter, to stay short", () => {
    const wide = object(Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`field${at}`, text])));
    expect(signatureOf(object({ a: wide, z: text }))).toBe("{a?: object, z?: string}");
    expect(signatureOf(wide)).toContain("field59?: string}");
  });

  test("ends on a schema whose references double at every step", () => {
    const twice = (at) => ({ anyOf: [{ $ref: `#/$defs/${at + 1}` }, { $ref: `#/$defs/${at + 1}` }] });
    const $defs = [...Array.from({ length: 80 }, (_, at) => twice(at)), text];
    expect(signatureOf({ ...object({ a: { $ref: "#/$defs/0" } }), $defs })).toBe("{a?: any}");
  });
});
