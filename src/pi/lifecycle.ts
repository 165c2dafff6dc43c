import type { ExtensionContext, SessionStartEvent } from "@earendil-works/pi-coding-agent";
import { concealedEntry, concealedIn } from "../policy/concealed.ts";
import type { Policy } from "../policy/resolve.ts";
import type { Hooks, RequestStep } from "./hooks.ts";
import { onToolsetEvents } from "./masking/events.ts";
import { denyAdapterCalls, onAdapterServers } from "./mcp-adapter.ts";
import { warnOfSettings } from "./notices.ts";
import { followOwnerDisables } from "./owner-disables.ts";
import { blockWhatIsOff } from "./request/block.ts";
import { explainAbsence } from "./request/explain-absence.ts";
import { scrubResourceList } from "./request/mcp-resources.ts";
import { createPlaceFinder } from "./request/places.ts";
import { nameTheProxy, storeUnderRealName } from "./request/proxied-results.ts";
import { scrubSearchResult } from "./request/scrub-discovery.ts";
import { createRequestScrubber } from "./request/scrub-request.ts";
import { createRequestShortener } from "./request/shorten-request.ts";
import type { Runtime } from "./runtime.ts";
import type { Session } from "./session.ts";
import { createToolCountWarning } from "./tool-count.ts";
import { noticeTrust } from "./workarounds/project-trust.ts";
import { hideFromLookups } from "./workarounds/script-lookups.ts";
import { expectedStart, noteShutdown } from "./workarounds/start-reason.ts";

/**
 * Every subscription to Pi, in the order of a session's life. At each moment enforcement goes first, and then the
 * features. Each is a handler of its own, so that Pi reports one that throws and still runs the next.
 */
export function subscribe(runtime: Runtime, session: Session, features: readonly Hooks[]): void {
  const { pi, meter, store } = runtime;
  const all = <Name extends keyof Hooks>(name: Name): NonNullable<Hooks[Name]>[] =>
    features.map((feature) => feature[name]).filter((hook) => hook !== undefined);
  const policy = (): Policy | undefined => runtime.reconciler?.policy();
  /** Reconciles first, and gives the policy that holds afterwards. */
  const recordHolds = (afterRequest: boolean): Policy | undefined => {
    const current = runtime.reconciler?.reconcile();
    const entry = current && runtime.reconciler?.holdsToRecord(current, afterRequest);
    if (!entry) return current;
    session.appendEntry(entry);
    return policy();
  };
  const concealed = (current: Policy): ReadonlySet<string> => concealedIn(current, () => runtime.writer.active());
  const recordConcealed = (current: Policy | undefined): void => {
    const entry = current && !store.getState().parentPid && concealedEntry(current, concealed(current));
    if (entry) session.appendEntry(entry);
  };

  // As we load.
  meter.effects = features;
  runtime.commitHooks = all("onCommit");
  runtime.settings = all("settings").flat();
  for (const [name, description] of all("flags").flatMap(Object.entries))
    pi.registerFlag(name, { type: "string", description });
  for (const [type, renderer] of all("entryRenderers").flatMap(Object.entries))
    pi.registerEntryRenderer(type, renderer);
  const tools = all("tools").flat();
  // After /reload and /resume, Pi draws the transcript before a tool is registered again.
  pi.registerToolRenderer((name, next) => next() ?? tools.find((tool) => tool.name === name));

  // The adapter may start, and report, before we do.
  const stopHearing = onAdapterServers(pi.events, (names) => {
    runtime.catalogs.noticeAdapterServers(names);
    runtime.refreshSoon();
  });

  let stops: (() => void)[] = [];
  let began: "on time" | "early" | undefined;
  const begin = ({ reason }: SessionStartEvent, ctx: ExtensionContext): Promise<void> => {
    // No sooner, as two extensions that load with one tool name stop Pi.
    const registered = pi.getAllTools();
    const free = tools.filter((tool) => !registered.some(({ name }) => name === tool.name));
    session.registerTools(free.map((tool) => ({ tool, role: "internal" })));
    for (const stop of stops) stop();
    stops = [
      ...onToolsetEvents(pi.events, runtime.refreshSoon),
      denyAdapterCalls(pi.events, policy, runtime.undeclaredCalls),
      followOwnerDisables(session),
    ];
    runtime.start(ctx);
    meter.noticeBranch();
    return noticeTrust(ctx, reason === "reload");
  };
  pi.on("session_start", (event, ctx) => {
    began ??= "on time";
    return began === "early" ? void session.rescan() : begin(event, ctx);
  });
  for (const hook of all("onStart"))
    pi.on("session_start", (event, ctx) => (began === "early" ? undefined : hook(event, ctx)));

  // The first event after every extension's session_start.
  pi.on("resources_discover", () => runtime.reconciler?.finishStarting());
  for (const hook of all("onRestore")) pi.on("resources_discover", hook);
  for (const hook of all("onReady")) pi.on("resources_discover", (_event, ctx) => hook({ early: false }, ctx));
  pi.on("resources_discover", () => runtime.awaitLateSkills());
  pi.on("resources_discover", ({ reason }, ctx) => warnOfSettings(ctx, store.getState(), reason === "reload"));

  pi.on("session_tree", () => runtime.reconciler?.followBranch());
  pi.on("session_tree", () => {
    meter.noticeBranch();
    runtime.lastRequest.notice(undefined);
  });
  for (const hook of all("onRestore")) pi.on("session_tree", hook);

  pi.on("model_select", () => void session.refresh());
  for (const hook of all("onModel")) pi.on("model_select", hook);

  // Another extension may start a run from its own session_start, even before ours. Then our start cannot wait.
  const hurry = async (_event: unknown, ctx: ExtensionContext): Promise<undefined> => {
    if (!began) {
      began = "early";
      await begin(expectedStart(), ctx);
      for (const hook of all("onStart")) await hook(expectedStart(), ctx);
    }
    if (!runtime.writer.memory.isStarting) return;
    runtime.reconciler?.finishStarting();
    for (const hook of [...all("onRestore"), ...all("onReady")]) await hook({ early: true }, ctx);
  };
  pi.on("input", hurry);
  for (const hook of all("onInput")) pi.on("input", hook);

  pi.on("before_agent_start", hurry);
  pi.on("before_agent_start", ({ systemPromptOptions: options }) => {
    runtime.noticePrompt(options);
    meter.neighbours.noticeRun(options);
    const current = recordHolds(false);
    if (current) runtime.askResourceServers(current);
    // Ahead of the message in which Pi stores the declarations, so that no branch has one without the other.
    recordConcealed(current);
    const { masked } = store.getState();
    // Pi copied these options before we reconciled, and a later extension may freeze the prompt that they render.
    for (const name of options.selectedTools.filter((name) => masked.has(name))) options.hiddenTools?.push(name);
  });
  for (const hook of all("onPrompt")) pi.on("before_agent_start", hook);
  pi.on("before_agent_start", () => meter.noticeRun(store.getState()));

  pi.on("agent_start", hurry);
  pi.on("agent_start", runtime.staleAnswer.forget);

  for (const hook of all("onRun")) pi.on("agent_start", hook);

  // What is off goes first, so that no later step sees it. Shortening goes last, as the others need whole sections.
  const shortener = createRequestShortener(pi, store);
  const requestSteps: readonly RequestStep[] = [
    createRequestScrubber(policy, concealed),
    ...all("editRequest"),
    shortener,
    nameTheProxy,
  ];
  const warnOfToolCount = createToolCountWarning(runtime);
  const findPlaces = createPlaceFinder();
  let places = findPlaces([]);
  pi.on("context_with_system", ({ messages }, ctx) => {
    places = findPlaces(messages);
    recordConcealed(policy());
    meter.neighbours.noticeRequest(messages, ctx);
    meter.noticeRequest(store.getState());
    warnOfToolCount(ctx);
  });
  for (const step of requestSteps) {
    pi.on("context_with_system", (event, ctx) => {
      const messages = step(event.messages, { places, mayBeMerged: meter.neighbours.mayBeMerged, ctx });
      return messages && { messages };
    });
  }
  for (const hook of all("editPayload")) pi.on("before_provider_request", ({ payload }, ctx) => hook(payload, ctx));
  pi.on("before_provider_request", ({ payload }) => runtime.lastRequest.notice(payload));

  pi.on("tool_call", (event) => runtime.undeclaredCalls.noticeCall(event));
  pi.on(
    "tool_call",
    (event) => runtime.reconciler && blockWhatIsOff(event, runtime.reconciler.policy(), runtime.undeclaredCalls),
  );
  for (const hook of all("refuseCall")) {
    pi.on("tool_call", (event, ctx) => {
      const reason = hook(event, ctx);
      return reason === undefined ? undefined : { block: true, reason };
    });
  }
  pi.on("tool_call", (event) => hideFromLookups(event, policy()));
  for (const hook of all("onCall")) pi.on("tool_call", hook);
  for (const hook of all("onAsk")) pi.on("ui_prompt_start", hook);
  for (const hook of all("onAnswer")) pi.on("ui_prompt_end", hook);

  pi.on("tool_result", (event) => scrubSearchResult(event, policy) ?? scrubResourceList(event, store.getState()));
  for (const hook of all("onResult")) pi.on("tool_result", hook);
  pi.on("message_end", (event) => storeUnderRealName(event, policy) ?? explainAbsence(event, policy));

  // Not `turn_end`: Pi builds the whole session twice for that, and once more for each handler.
  let lastCall: string | undefined;
  pi.on("message_end", ({ message }) => {
    if (message.role === "assistant") lastCall = message.content.findLast((part) => part.type === "toolCall")?.id;
  });
  for (const hook of [() => void recordHolds(true), ...all("onTurnEnd")]) {
    pi.on("message_end", async (event, ctx) => {
      if (event.message.role === "toolResult" && event.message.toolCallId === lastCall) await hook(event, ctx);
    });
    pi.on("agent_end", hook);
  }

  pi.on("agent_end", () => runtime.undeclaredCalls.forgetScripts());
  pi.on("agent_end", () => meter.neighbours.record(pi));
  pi.on("agent_end", () => void session.refresh());
  for (const hook of all("onSettled")) pi.on("agent_settled", hook);

  for (const hook of all("onCompact")) pi.on("session_before_compact", hook);
  for (const hook of all("onCompacted")) pi.on("session_compact", hook);
  for (const hook of all("onCompactFailed")) pi.on("session_compact_failed", hook);

  pi.on("session_shutdown", (event) => {
    noteShutdown(event);
    runtime.reconciler = undefined;
    for (const stop of [...stops.splice(0), stopHearing]) stop();
  });
  for (const hook of all("onShutdown")) pi.on("session_shutdown", hook);
}
