import * as agent from "@earendil-works/pi-coding-agent";
import { expect, test } from "vitest";
import { isValidServer } from "../../src/pi/workarounds/mcp-validation.ts";
import { barePi } from "./probe.ts";

// All are disabled, so Pi checks them and connects none.
const [stdio, http] = [{ command: "node" }, { url: "http://127.0.0.1/mcp" }];
const ENTRIES = [
  ...[{}, { args: ["a"], env: { A: "b" }, cwd: ".", type: "stdio" }, { args: "a" }, { env: { A: 1 } }, { cwd: 1 }],
  ...[{ timeout: 0 }, { timeout: 1 }, { description: 1 }, { type: "sse" }, { type: "http" }, { command: 1 }],
  ...[{ exposure: "codemode-deferred" }, { exposure: "loud" }, { toolExposure: { a: "loud" } }, { toolExposure: [] }],
  ...[{ url: "nowhere" }, { url: "file:///mcp" }, { headers: { A: 1 } }, { oauth: true }, { auth: {} }],
].flatMap((fields) => [stdio, http].map((base) => ({ ...base, ...fields, enabled: false })));

test("still needed and still works: Pi keeps its check to itself, and rejects the entries that we do", async () => {
  expect(Object.keys(agent).filter((name) => /validateMcp|loadMcpConfig/.test(name))).toEqual([]);
  const named = [...ENTRIES.map((entry, at) => [`s-${at}`, entry]), ["bad name", ENTRIES[0]]];
  const pi = await (await barePi({ mcp: Object.fromEntries(named) })).rpc();
  const { text } = await pi.command("/mcp");
  const rejected = named.filter(([name]) => text.includes(`"${name}"`));
  expect(named.filter(([name, entry]) => !isValidServer(name, entry))).toEqual(rejected);
});
