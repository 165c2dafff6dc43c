import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Offer } from "../../commands/offers.ts";
import { Account } from "../../cost/account.ts";
import { type Estimate, estimate, tokensIn } from "../../cost/estimate.ts";
import { charsIn, type Part } from "../../cost/request/layout.ts";
import { Timeline } from "../../history/timeline.ts";
import { promptTokens } from "../../history/turn.ts";
import { type SessionUsage, totalUsage } from "../../history/usage.ts";
import type { OpenBooks } from "../../pi/books.ts";
import { isEdited } from "../../store/results.ts";
import { withSkillStates } from "../../store/skills.ts";
import type { SavingStep, Snapshot } from "../../store/snapshot.ts";
import { sum } from "../../util/lists.ts";
import { type CacheLoss, cacheLosses } from "./cache-losses.ts";
import { type Division, divide, type SentRequest } from "./parts.ts";

/** What `context --json` prints, so its fields are a promise. */
export interface ContextReport extends Division {
  /** The provider has not counted that request, so its tokens go by the model's family. */
  readonly estimated: boolean;
  /** Results have been folded or brought back since, and the sizes are as that leaves them. */
  readonly revised: boolean;
  readonly requests: number;
  readonly total: Estimate;
  readonly usage: SessionUsage;
  /** Of all tokens that were sent. Null before any was. */
  readonly cacheShare: number | null;
  readonly cacheLosses: readonly CacheLoss[];
  readonly steps: readonly SavingStep[];
}

export function reportContext(
  snapshot: Snapshot,
  ctx: ExtensionContext,
  { books, model }: OpenBooks,
  offers: readonly Offer[],
): ContextReport {
  const account = books.account(model);
  const { parts, results } = divide(lastRequestOf(snapshot, account));
  const isRevised = hasRevision(account);
  const entries = ctx.sessionManager.getEntries();
  const isOneBranch = entries.length === account.timeline.entries;
  const whole = isOneBranch ? account : new Account(new Timeline().extend(entries), account.world).catchUp(model);
  const usage = totalUsage(entries);
  const sent = promptTokens(usage);
  return {
    revised: isRevised,
    estimated: isRevised || promptTokens(account.timeline.turns.at(-1)?.answer.usage) === 0,
    requests: account.steps.length,
    total: estimate(sum(parts.map(({ chars }) => chars)), snapshot.tariff(), sum(parts.map(({ tokens }) => tokens))),
    parts,
    results,
    usage,
    cacheShare: sent > 0 ? usage.cacheRead / sent : null,
    cacheLosses: cacheLosses(whole.steps),
    steps: offers.map(({ saving }) => saving),
  };
}

/** Before there has been one, the first. */
export function lastRequestOf(snapshot: Snapshot, account: Account): SentRequest {
  const { last, conversation } = account;
  const { patches, prompt, schemaForm } = snapshot.history();
  const { parts, sentParts } = snapshot.forecast();
  const known = patches.length > 0 ? sentParts : parts;
  const head: readonly Part[] =
    prompt === undefined
      ? known
      : [
          ...known.filter((part) => "tool" in part),
          { text: patches.length > 0 ? prompt : withSkillStates(prompt, snapshot), frame: 0 },
        ];
  const pricer = last ? snapshot.pricer().withSchemas(schemaForm) : snapshot.pricer();
  if (last)
    return {
      head,
      pricer,
      headTokens: last.head,
      lines: last.lines.slice(0, last.count),
      isEdited: hasRevision(account) ? isEdited(snapshot) : last.isEdited,
    };
  return {
    head,
    pricer,
    headTokens: tokensIn(charsIn(head, pricer), snapshot.tariff()),
    lines: conversation.lines,
    isEdited: false,
  };
}

function hasRevision({ timeline }: Account): boolean {
  return timeline.gap.changes.some(({ type }) => type === "note");
}
