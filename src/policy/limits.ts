/** Input past these is refused. Each is far above what users bring; docs/limits.md lists them. */
export const LIMITS = {
  /** Bytes in a settings, groups or MCP file. */
  fileBytes: 8 * 1024 * 1024,
  tools: 20_000,
  /** Characters in a search query or a tool pattern. */
  queryChars: 2_000,
  commandChars: 100_000,
  groupNameChars: 100,
  /** Slim leaves alone a schema that nests deeper. */
  schemaDepth: 200,
  /** How many of a project's newest sessions `suggest` goes by. */
  suggestSessions: 200,
  /** How many of the newest sessions the first notice of a saving goes by, and their bytes. */
  noticeSessions: 300,
  noticeBytes: 100 * 1024 * 1024,
  /** Bytes in the sessions of one report of Spend. */
  historyBytes: 10 * 1024 ** 3,
  /** Of one past session: the bytes in a line, its entries, and those of all its branches, each from its root. */
  sessionLineBytes: 128 * 1024 * 1024,
  sessionEntries: 200_000,
  branchEntries: 2_000_000,
  /** Prompts that a loan may go unused. */
  loanPrompts: 10_000,
  /** Characters of a Blackbox record in JSON or an export. */
  excerptChars: 6_000,
  /** Nested calls in a Blackbox record's JSON. */
  nestedCalls: 500,
  /** Command tool definitions in one folder, and the bytes in each. */
  definitions: 500,
  definitionBytes: 1024 * 1024,
  /** Bytes in all the definitions of one folder. */
  folderBytes: 4 * 1024 * 1024,
  /** Bytes that one run of a command tool prints, stdout and stderr together. */
  commandOutputBytes: 50 * 1024,
  runningCommands: 256,
  /** Finished jobs whose result `wait` still gives. */
  finishedJobs: 1_000,
} as const;
