import type { Json, ModelRequest } from "./model/request.ts";

/** A request in the order in which a provider caches it. The cache's own markers move, and are no part of it. */
function piecesOf({ body }: ModelRequest): string[] {
  const messages = (body.messages ?? body.input).map((message: Json) =>
    typeof message.content === "string" && body.system
      ? { ...message, content: [{ type: "text", text: message.content }] }
      : message,
  );
  return [body.tools ?? [], body.system ?? "", ...messages].map((piece) =>
    JSON.stringify(piece, (key, value) => (key === "cache_control" ? undefined : value)),
  );
}

/** Characters, with the longest prefix that an earlier request shares at a tenth of the price. */
export function billOf(requests: readonly ModelRequest[]): number {
  type Cache = Map<string, Cache>;
  const root: Cache = new Map();
  let bill = 0;
  for (const request of requests) {
    let cache = root;
    for (const piece of piecesOf(request)) {
      const cached = cache.has(piece)
        ? piece.length
        : Math.max(0, ...cache.keys().map((other) => sharedChars(other, piece)));
      bill += piece.length - 0.9 * cached;
      if (!cache.has(piece)) cache.set(piece, new Map());
      cache = cache.get(piece) as Cache;
    }
  }
  return Math.round(bill);
}

/** What the last of these requests shares with the one before it. */
export function cachedChars(requests: readonly ModelRequest[]): number {
  const [before = "", last] = requests.slice(-2).map((request) => piecesOf(request).join(""));
  return last === undefined ? 0 : sharedChars(before, last);
}

function sharedChars(one: string, other: string): number {
  let same = 0;
  while (same < one.length && one[same] === other[same]) same++;
  return same;
}

export function keepsPrefix(last: ModelRequest, next: ModelRequest): boolean {
  const pieces = piecesOf(next);
  return piecesOf(last).every((piece, at) => piece === pieces[at]);
}

/** The characters of a request, less the conversation. */
export function setupChars(request: ModelRequest): number {
  const isTalk = (piece: string): boolean => {
    const { role, type = "" } = JSON.parse(piece);
    return ["user", "assistant", "tool"].includes(role) || type.startsWith("function_call");
  };
  return piecesOf(request).reduce((sum, piece) => sum + (isTalk(piece) ? 0 : piece.length), 0);
}

/** By how many characters a reply says that each request grows. Replies give tokens, of `charsPerToken` each. */
export function claimedGrowth(reply: string, charsPerToken: number): number {
  const [, sign, digits = "0"] = /(\(−|\(\+|shrinks by |grows by )([\d,]+) token/.exec(reply) ?? [];
  return Number(digits.replaceAll(",", "")) * charsPerToken * (sign === "(−" || sign === "shrinks by " ? -1 : 1);
}

/** The rate at which replies now turn the characters of the prompt and the tools into tokens. */
export async function charsPerTokenIn(pi: { command: (line: string) => Promise<{ text: string }> }): Promise<number> {
  const { total } = JSON.parse((await pi.command("/tbox chars --json")).text);
  return total.chars / total.tokens;
}
