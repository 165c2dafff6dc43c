import { toolsExtension } from "./harness.ts";
import { CLAUDE } from "./model/claude.ts";
import { Provider } from "./model/provider.ts";
import { json, startReader } from "./reader.ts";

const PADDED = { type: "object", $defs: { unused: { description: "Nothing points here. ".repeat(600) } } };
const SPARE = { name: "spare", description: "Never needed. ".repeat(900), parameters: PADDED };
const MODELS = {
  claude: { id: "claude-opus-4-6", api: "anthropic-messages", cost: CLAUDE.cost },
  bound: { id: "claude-opus-5-5", api: "anthropic-messages", cost: CLAUDE.cost },
  small: { id: "claude-haiku-4-5", api: "anthropic-messages", cost: CLAUDE.cost, contextWindow: 32_000 },
  appending: {
    id: "claude-opus-4-8",
    api: "anthropic-messages",
    cost: CLAUDE.cost,
    compat: { supportsMidConvoSystemMessages: true, supportsMidConvoToolChanges: true },
  },
  gpt: { id: "gpt-5", api: "openai-responses", cost: { input: 2, output: 10, cacheRead: 0.2, cacheWrite: 0 } },
};
/** Not quite the characters a token that we expect of each family. */
const RULES = {
  claude: { cache: "markers", charsPerToken: 2.8 },
  bound: { cache: "markers", charsPerToken: 2.8, binds: true },
  small: { cache: "markers", charsPerToken: 2.8 },
  appending: { cache: "markers", charsPerToken: 2.8 },
  gpt: { cache: "prefix", charsPerToken: 4 },
};

/** A reader with nothing switched on, and models that reason, each with a tokeniser and a cache of its own. */
export async function startOn(first, { thinks = 300, ...options } = {}) {
  const session = await startReader({
    model: MODELS[first],
    extensions: { kit: toolsExtension([SPARE]) },
    tbox: { fold: undefined, folding: undefined },
    ...options,
    prepare(sandbox) {
      const models = Object.values(MODELS).map((model) => ({
        reasoning: true,
        contextWindow: 1_000_000,
        ...model,
        baseUrl: sandbox.model.url + (model.api === "anthropic-messages" ? "" : "/v1"),
      }));
      const { local } = sandbox.readJson("../agent/models.json").providers;
      sandbox.write("../agent/models.json", { providers: { local: { ...local, models } } });
    },
  });
  const providers = new Map(
    Object.entries(MODELS).map(([name, { id }]) => [id, new Provider({ ...RULES[name], thinks })]),
  );
  // A request for a summary must not use up the script.
  const script = [];
  session.model.reply = (...replies) => void script.push(...replies);
  session.model.fallback = ({ tools }) => {
    const reply = tools.length === 0 ? "The summary. ".repeat(150) : (script.shift() ?? "ok");
    return typeof reply === "function" ? reply() : reply;
  };
  let latest = providers.get(MODELS[first].id);
  session.model.provider = {
    refusal: (body, betas) => providers.get(body.model).refusal(body, betas),
    answer(body, said) {
      latest = providers.get(body.model);
      return latest.answer(body, said);
    },
  };
  const view = (line) => json(session.pi, `/tbox ${line}`);
  return Object.assign(session, {
    view,
    tell: async (line) => (await session.pi.command(`/tbox ${line}`)).text,
    select: (name) => session.pi.send({ type: "set_model", provider: "local", modelId: MODELS[name].id }),
    part: async (id) => (await view("context")).parts.find((part) => part.id === id)?.tokens ?? 0,
    saved: async (by) => (await view("spend --session")).saved.find((each) => each.by === by).saving,
    /** Runs `act` while a request waits for its answer. */
    async during(act) {
      const [arrived, done] = [Promise.withResolvers(), Promise.withResolvers()];
      script.push(() => {
        arrived.resolve();
        return done.promise;
      });
      const run = session.pi.prompt();
      await arrived.promise;
      await act();
      done.resolve("ok");
      await run;
    },
    loseCache() {
      latest.mostReadNext = 0;
    },
    /** One more prompt, and what its provider counted. */
    async next() {
      await session.pi.prompt();
      const { input, cacheRead, cacheWrite } = latest.charges.at(-1);
      return { tokens: input + cacheRead + cacheWrite, anew: input + cacheWrite };
    },
  });
}
