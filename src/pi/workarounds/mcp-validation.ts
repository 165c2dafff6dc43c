import { Type } from "typebox";
import { Value } from "typebox/value";
import type { JsonObject } from "../../util/json.ts";

const TEXT = Type.String();
const TEXTS = Type.Record(TEXT, TEXT);
const EXPOSURE = Type.Enum(["codemode", "codemode-deferred", "deferred", "direct", "hidden"]);
const optional = (fields: Parameters<typeof Type.Object>[0]) => Type.Partial(Type.Object(fields));

const COMMON = optional({
  enabled: Type.Boolean(),
  description: TEXT,
  timeout: Type.Number({ exclusiveMinimum: 0 }),
  exposure: EXPOSURE,
  toolExposure: Type.Record(TEXT, EXPOSURE),
});
const STDIO = optional({ type: Type.Literal("stdio"), args: Type.Array(TEXT), env: TEXTS, cwd: TEXT });
const HTTP = optional({
  type: Type.Enum(["http", "streamable-http"]),
  headers: TEXTS,
  oauth: Type.Object({}),
  auth: Type.Object({ provider: TEXT }),
});

/**
 * Whether Pi accepts an entry of `mcp.json`. It neither exports its check nor lists what it rejected. Values that a
 * later Pi is likely to allow, such as those of `protocol` and inside `oauth`, are let through.
 */
export function isValidServer(name: string, config: JsonObject): boolean {
  if (!/^[\w-]+$/.test(name) || !Value.Check(COMMON, config)) return false;
  const { url, command, type }: JsonObject = config;
  if (typeof url !== "string" || type === "stdio") return typeof command === "string" && Value.Check(STDIO, config);
  return /^https?:$/.test(URL.parse(url)?.protocol ?? "") && Value.Check(HTTP, config);
}
