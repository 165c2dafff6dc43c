/** Input past these is refused. Each is far above what users bring; docs/limits.md lists them. */
export const LIMITS = {
  /** Bytes in a settings, groups or MCP file. */
  fileBytes: 8 * 1024 * 1024,
  tools: 20_000,
  /** Characters in a search query or a tool pattern. */
  queryChars: 2_000,
  commandChars: 100_000,
  schemaDepth: 200,
} as const;
