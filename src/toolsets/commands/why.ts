import { whyView } from "../../bridge/views/toolsets.ts";
import { type Command, JSON_FLAG, type Parameter } from "../../commands/command.ts";
import { findToolsets } from "../../core/names.ts";
import { Refusal } from "../../core/refusal.ts";
import { listed, nearest, quoted } from "../../core/text.ts";
import type { Host } from "../../host/host.ts";
import { watchLastRequest } from "../../host/last-request.ts";
import { type Explanation, explainExcluded, explainTool, explainToolset } from "../../store/explanation.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { toolsetParameter } from "../parameters.ts";

export function whyCommands(host: Host): Command[] {
  const lastRequest = watchLastRequest(host.pi);
  const subject: Parameter = {
    label: "<tool|+toolset>",
    read: (word) => word,
    suggest: (typed) => [
      ...(toolsetParameter(host).suggest?.(typed) ?? []),
      ...host.store
        .getState()
        .catalog.tools.keys()
        .map((value) => ({ value })),
    ],
  };
  return [
    {
      syntax: ["why", subject],
      flags: [JSON_FLAG],
      summary: "Name the rule that decides, and how to change it",
      run: async ({ ctx, reply, arg, has }) => {
        await host.awaitServers(ctx);
        const explanation = explain(host.store.getState(), arg(subject), lastRequest(ctx));
        await (has(JSON_FLAG) ? reply.json(explanation) : reply.print(whyView, { explanation }));
      },
    },
  ];
}

function explain(snapshot: Snapshot, word: string, sent: ReadonlySet<string> | undefined): Explanation {
  const { catalog } = snapshot;
  if (word.startsWith("+")) {
    const toolsets = findToolsets(catalog, word);
    if (toolsets.length === 1) return explainToolset(snapshot, toolsets[0], sent);
    throw new Refusal(
      `${quoted(word)} stands for several toolsets. Ask about one of: ${listed(toolsets.map(({ id }) => `+${id}`))}`,
    );
  }
  const tool =
    catalog.tools.get(word) ?? catalog.tools.values().find(({ name }) => name.toLowerCase() === word.toLowerCase());
  if (tool) return explainTool(snapshot, tool, sent);
  if (snapshot.isExcluded(word)) return explainExcluded(word, sent);
  const near = nearest(word, [...catalog.tools.keys()]);
  throw new Refusal(
    `Unknown tool ${quoted(word)}.${near ? ` Did you mean ${near}?` : ""} A toolset is written with a plus: +${word}`,
  );
}
