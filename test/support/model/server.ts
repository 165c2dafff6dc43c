import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { cachedChars } from "../prefix.ts";
import type { Provider } from "./provider.ts";
import { type ModelRequest, parseRequest } from "./request.ts";
import { type Answer, anthropicStream, openAiStream, piStream, responsesStream, type Said } from "./streams.ts";

interface ToolCall {
  readonly tool: string;
  readonly args?: unknown;
  /** By default each call has an id of its own. */
  readonly id?: string;
}

/** One model turn: text, a tool call, parallel calls, text with calls, an HTTP error, or a function that picks one. */
export type Reply =
  | string
  | ToolCall
  | ToolCall[]
  | ({ readonly calls: ToolCall[] } & Pick<Said, "text" | "thinks" | "summary" | "billedOutput">)
  | { readonly status: number; readonly message?: string }
  | ((request: ModelRequest) => Reply | Promise<Reply>);

/** A model on loopback that records what it is sent and answers from a script. */
export class ModelServer {
  readonly requests: ModelRequest[] = [];
  /** The reply once the queue is empty. */
  fallback: Reply = "ok";
  /** What it reports of the tokens sent: their number, also how many an earlier request shares, or nothing. */
  counts: "tokens" | "cache" | "nothing" = "tokens";
  /** Counts, caches and reasons by a real provider's rules, in place of `counts`. */
  provider: Provider | undefined;
  /** Turn it off for a long session, whose requests would fill the memory. `counts` needs them. */
  keepsRequests = true;
  #turns = 0;
  readonly #queue: Reply[] = [];
  // Idle connections stay open: closing one just as a busy client reuses it would fail that request.
  readonly #server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    this.#answer(request, response).catch((error) => fail(response, 400, `The scripted reply threw: ${error}`));
  });

  static async start(): Promise<ModelServer> {
    const model = new ModelServer();
    await once(model.#server.listen(0, "127.0.0.1"), "listening");
    return model;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** The newest request. Throws if there is none, so that a check on it cannot pass by accident. */
  get last(): ModelRequest {
    const request = this.requests.at(-1);
    if (!request) throw new Error("The model has received no request");
    return request;
  }

  /** Queues one reply for each of the next requests. */
  reply(...replies: Reply[]): void {
    this.#queue.push(...replies);
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const request = parseRequest(String(await buffer(incoming)));
    const turn = this.keepsRequests ? this.requests.push(request) : ++this.#turns;
    const refusal = this.provider?.refusal(request.body, String(incoming.headers["anthropic-beta"]));
    if (refusal) return fail(response, 400, refusal);
    let reply = this.#queue.shift() ?? this.fallback;
    while (typeof reply === "function") reply = await reply(request);
    if (typeof reply === "string") reply = { text: reply, calls: [] };
    if ("status" in reply) return fail(response, reply.status, reply.message ?? "Scripted failure");
    const { calls, ...words } = "calls" in reply ? reply : { text: "", calls: [reply].flat() };
    const said = {
      ...words,
      id: `reply_${turn}`,
      calls: calls.map(({ tool, args = {}, id }, at) => ({
        id: id ?? `call_${turn}_${at}`,
        name: tool,
        json: JSON.stringify(args),
      })),
    };
    const openAi = incoming.url?.includes("/responses") ? responsesStream : openAiStream;
    const messages = request.body.context ? piStream : anthropicStream;
    const stream = incoming.url?.includes("/messages") ? messages : openAi;
    const answer = this.provider?.answer(request.body, said) ?? this.#counted(said, request);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(stream(answer));
  }

  #counted(said: Said, request: ModelRequest): Answer {
    const requests = this.requests.slice(0, this.requests.indexOf(request) + 1);
    const tokens = (chars = 0): number => (this.counts === "nothing" ? 0 : Math.ceil(chars / 4));
    return {
      ...said,
      inputTokens: tokens(request.raw.length),
      cachedTokens: this.counts === "cache" ? tokens(cachedChars(requests)) : 0,
      outputTokens: tokens(said.text.length),
    };
  }
}

function fail(response: ServerResponse, status: number, message: string): void {
  const body = { type: "error", error: { type: "api_error", message } };
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}
