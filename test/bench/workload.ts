import type { ModelRequest } from "../support/model/request.ts";
import type { Reply } from "../support/model/server.ts";
import type { RpcPi } from "../support/rpc.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { RISK, script, toolbox } from "../support/toolbox.ts";
import { phrase } from "./words.ts";

export interface Need {
  readonly tool: string;
  readonly query: string;
  readonly args: object;
}

/** How the scripted model finds a tool that it has not used, and how it calls one. */
export interface Route {
  readonly find: (need: Need) => Reply[];
  readonly call: (need: Need, request: ModelRequest) => Reply[];
}

export const RESULT_CHARS = 1_500;
const FILE_CHARS = 4_000;
const READS = 3;

const direct = ({ tool, args }: Need): Reply[] => [{ tool, args }];
const search = ({ query }: Need): Reply[] => [toolbox({ action: "search", query })];

export const ROUTES = {
  declared: { find: () => [], call: direct },
  toolSearch: { find: ({ query }) => [{ tool: "tool_search", args: { query } }], call: direct },
  codemode: {
    find: ({ query }) => [script(`return await api(${JSON.stringify({ query })})`)],
    call: ({ tool, args }) => [script(`return (await tools.${tool}(${JSON.stringify(args)})).content[0].text`)],
  },
  call: { find: search, call: ({ tool, args }) => [toolbox({ action: "call", tool, arguments: args, ...RISK })] },
  loan: {
    find: search,
    call: (need, { tools }) => [
      ...(tools.includes(need.tool) ? [] : [toolbox({ action: "activate", tools: [need.tool], ...RISK })]),
      ...direct(need),
    ],
  },
} satisfies Record<string, Route>;

/** Text of that length in lines of prose, another for each seed. */
export function filler(chars: number, seed: number): string {
  const lines = Array.from({ length: Math.ceil(chars / 40) }, (_, line) => phrase(seed * 131 + line, 12));
  return lines.join("\n").slice(0, chars);
}

/** Each prompt reads three files, one after another, and every third also needs the next of `needs`. */
export async function work(sandbox: Sandbox, pi: RpcPi, route: Route, needs: readonly Need[], prompts: number) {
  const used = new Set<string>();
  for (let prompt = 0; prompt < prompts; prompt++) {
    for (let read = prompt * READS; read < (prompt + 1) * READS; read++) {
      sandbox.write(`notes/${read}.txt`, filler(FILE_CHARS, read));
      sandbox.model.reply({ tool: "read", args: { path: `notes/${read}.txt` } });
    }
    const need = prompt % 3 === 2 ? needs[(prompt - 2) / 3] : undefined;
    if (need) {
      sandbox.model.reply(...(used.has(need.tool) ? [] : route.find(need)), (request) => {
        const [first, ...rest] = route.call(need, request);
        sandbox.model.reply(...rest);
        return first;
      });
      used.add(need.tool);
    }
    await pi.prompt(`Task ${prompt + 1}: ${phrase(prompt, 12)}`);
  }
  return sandbox.model.requests;
}
