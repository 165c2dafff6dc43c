import { sameItems } from "../../util/lists.ts";
import { CODEMODE_TOOL, listedInstead } from "../codemode.ts";
import type { History, Neighbours } from "../history.ts";
import type { Pricer } from "../pricer.ts";
import { NAMES_SECTION, SKILLS_SECTION } from "../skills.ts";
import { appendsSections, changeStyle, type Declaration } from "../wire.ts";
import { charsIn, layOut, type Part } from "./layout.ts";
import { type Draft, draftOf, nextPatch, type Setup, sentTools } from "./next-patch.ts";
import { merged, type Patch, withoutTools } from "./patch.ts";
import { shorten } from "./shorten.ts";

/** The prompt and the tools of the next request, beside those of the last. `Books` says what the difference costs. */
export interface Forecast {
  /** It is for comparing two forecasts, as the first request's prompt is not known. */
  readonly chars: number;
  readonly parts: readonly Part[];
  readonly sentChars: number;
  readonly sentParts: readonly Part[];
  /** They only extend what was sent. */
  readonly keepsHead: boolean;
  /** If not, the characters before the first difference, and whether those hold the whole list of tools. */
  readonly sameChars: number;
  readonly keepsTools: boolean;
  /** Declarations that it carries although the model no longer uses them. */
  readonly stale: readonly Declaration[];
  /** The same for prompt text, with the notes that withdraw it. */
  readonly staleTextChars: number;
}

/**
 * Takes the transcript, with and without the patch that Pi is about to add, the way that a request goes, and compares
 * the two. `earlier` stands in for the last request's setup where we did not see that request.
 */
export function forecast(history: History, setup: Setup, earlier: Setup = setup): Forecast {
  const { patches, sent } = history;
  const { pricer } = setup;
  const { lastSetup, lastDraft, last, lastChars } = lastRequestOf(history, sent ?? earlier, pricer);
  const draft = draftOf(setup);
  const upcoming = [...patches, nextPatch(patches, setup, draft, lastDraft, sent !== undefined)];

  // Pi works out anew what a prompt starts out hiding only when the active tools change.
  const relisted = sent && draft.codemode !== "" ? sent.offered : undefined;
  const listed = sent && sameItems(sent.offered, setup.offered) ? history.hiddenAtPrompt : relisted;
  const next = asSent(upcoming, history, setup, draft, listed);

  const chars = charsIn(next, pricer);
  const isReformed = (tool: Declaration): boolean =>
    lastSetup.pricer !== pricer && lastSetup.pricer.declarationChars(tool) !== pricer.declarationChars(tool);
  const differsAt = last.findIndex((part, at) => !isSame(part, next[at]) || ("tool" in part && isReformed(part.tool)));

  // Only a provider that appends its changes keeps what is stale.
  const declared =
    changeStyle(pricer.basis.model) === "rewrite" ? [] : next.flatMap((part) => ("tool" in part ? part.tool : []));
  const newest = new Map(declared.map(({ name }, at) => [name, at]));
  const textIn = (parts: readonly Part[]): number =>
    charsIn(
      parts.filter((part) => "text" in part),
      pricer,
    );
  return {
    chars,
    parts: next,
    sentChars: lastChars,
    sentParts: last,
    keepsHead: differsAt < 0,
    sameChars: charsIn(next.slice(0, Math.max(0, differsAt)), pricer),
    keepsTools: [last, next].every((parts) => parts.findIndex((part) => "text" in part) <= differsAt),
    stale: declared.filter(({ name }, at) => !draft.tools.has(name) || newest.get(name) !== at),
    staleTextChars: appendsSections(pricer.basis.model)
      ? textIn(next) - textIn(asSent([merged(upcoming)], history, setup, draft, listed))
      : 0,
  };
}

interface LastRequest {
  readonly lastSetup: Setup;
  readonly lastDraft: Draft;
  readonly last: readonly Part[];
  readonly lastChars: number;
}

/** A cache that goes with its history, as every change until the next request is set against the same last one. */
const LAST_REQUESTS = new WeakMap<History, { setup: Setup; pricer: Pricer; value: LastRequest }>();

function lastRequestOf(history: History, setup: Setup, pricer: Pricer): LastRequest {
  const known = LAST_REQUESTS.get(history);
  if (known?.setup === setup && known.pricer === pricer) return known.value;
  const { wasConcealed } = setup;
  const { offered = [], waiting = [] } = Object.groupBy(sentTools(history.patches).keys(), (name) =>
    wasConcealed.has(name) ? "waiting" : "offered",
  );
  const tools = history.sent ? {} : { offered, waiting, concealed: wasConcealed };
  const lastSetup = { ...setup, ...tools, pricer: pricer.withSchemas(history.schemaForm) };
  const lastDraft = draftOf(lastSetup);
  const last = asSent(history.patches, history, lastSetup, lastDraft, history.hiddenAtPrompt);
  const value = { lastSetup, lastDraft, last, lastChars: charsIn(last, lastSetup.pricer) };
  if (history.sent) LAST_REQUESTS.set(history, { setup, pricer, value });
  return value;
}

/** Of a declaration that was sent, only the description is ever edited. */
function isSame(a: Part, b: Part | undefined): boolean {
  if (!b) return false;
  if ("text" in a) return "text" in b && a.text === b.text;
  return "tool" in b && a.tool.parameters === b.tool.parameters && a.tool.description === b.tool.description;
}

/** Other extensions, our own request steps, Pi's hiding of declarations, and the provider's format. */
function asSent(
  stored: readonly Patch[],
  history: History,
  setup: Setup,
  { hidden, tools }: Draft,
  hiddenAtPrompt: Iterable<string> = hidden,
): Part[] {
  const { catalog, masked, concealed, pricer } = setup;
  const { model, unlist = (patches) => patches, listsOnly = false } = pricer.basis;
  const { merges, forced } = history.neighbours;
  const late = forced ? [...hidden.difference(new Set(hiddenAtPrompt))] : [];
  const given = forced ? [withForced(merged(stored), forced, setup, late)] : merges ? [merged(stored)] : stored;
  const patches = shorten(unlist(without(given, concealed), setup, concealed), {
    // We shorten nothing while a router may pick any model.
    model: history.isRouted ? undefined : model,
    isChosen: ({ timestamp }) => timestamp === Number.POSITIVE_INFINITY || history.chosen.has(timestamp),
    isListed: listedInstead(catalog, tools, listsOnly),
    masked,
  });
  return layOut(without(patches, hidden), model);
}

function without(patches: readonly Patch[], tools: ReadonlySet<string>): readonly Patch[] {
  return tools.size > 0 ? patches.map((patch) => withoutTools(patch, (name) => tools.has(name))) : patches;
}

/**
 * A forced prompt has the sections that were written when its extension read the prompt. Codemode comes later than
 * that, so a tool that it has only now begun to list, a `late` one, still has its lines there.
 */
function withForced(patch: Patch, forced: Neighbours["forced"], { catalog, pricer }: Setup, late: string[]): Patch {
  if (forced === "own") return { ...patch, sections: {} };
  const { [CODEMODE_TOOL]: _listing, ...sections } = patch.sections ?? {};
  const { tools = null, rules = null, [SKILLS_SECTION]: skills = null, [NAMES_SECTION]: names = null } = sections;
  const lines = late.flatMap((name) => catalog.tools.get(name) ?? []).flatMap((tool) => pricer.promptLines(tool));
  const lateLines = lines.map((line) => `- ${line}`).join("\n");
  return { ...patch, sections: { ...(forced === "after" ? sections : { tools, rules, skills, names }), lateLines } };
}
