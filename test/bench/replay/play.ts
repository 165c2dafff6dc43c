// Replays one recorded session in one real Pi.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { parseJsonLines } from "../../support/journal.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { inside } from "../rig.ts";
import { filler } from "../workload.ts";
import { Actor } from "./actor.ts";
import { calibrate, textTokens } from "./calibrate.ts";
import { billOf, familyOf, tokensSent } from "./families.ts";
import { longestPauseSurvived } from "./misses.ts";
import { scriptOf } from "./script.ts";

/** No recording holds a compaction, so bare Pi must not come near its window. */
const WINDOW = 1_000_000;
/** Pi declares these in any case. Replacing them makes the size of the first request known. */
const DEFAULT_TOOLS = ["read", "bash", "edit", "write"];

/** Gives the run's figures. Pi writes the session to `sessionFile`, which must not exist. */
export async function play(session, setup, sessionFile) {
  const steps = scriptOf(session);
  const family = familyOf(session.model);
  const fit = calibrate(steps, family.prices);
  const sandbox = await Sandbox.open(sandboxOptions(session, setup, steps, family, fit));
  try {
    const actor = new Actor(steps, fit, sandbox);
    sandbox.model.keepsRequests = false;
    sandbox.model.fallback = (request) => actor.answer(request);
    // The stage puts each prompt's words in place, as they may be too long for an argument.
    const prompts = steps.filter(({ startsRun }) => startsRun).map(() => "next");
    const status = setup.folds ? ["/tbox status --json"] : [];
    const { stdout, stderr } = await sandbox.print([
      "-e",
      inside("stage.ts"),
      "--session",
      sessionFile,
      ...prompts,
      ...status,
    ]);
    const entries = parseJsonLines(readFileSync(sessionFile, "utf8"));
    const results = resultsOf(entries, steps);
    assert(actor.isDone, `Pi stopped before the session's end. ${stderr}`);

    const { charges } = sandbox.model.provider;
    const edits = steps.flatMap(({ calls }) => calls).filter(({ tool }) => tool === "edit");
    const quoting = edits.filter(({ quotes }) => quotes.length > 0);
    const entryIds = ({ holders }) => holders.map(({ id }) => results.get(id).id);
    return {
      bill: billOf(charges, family.prices),
      recordedBill: billOf(
        steps.map(({ usage }) => usage),
        family.prices,
      ),
      requests: charges.length,
      recoveries: actor.recoveries,
      compactions: entries.filter(({ type }) => type === "compaction").length,
      edits: edits.length,
      quotingEdits: quoting.length,
      goneEdits: actor.goneEdits.size,
      fit,
      fold: setup.folds && JSON.parse(/^\{.*^\}|^\{.*\}/ms.exec(stdout)[0]).fold,
      model: sandbox.readJson("../agent/models.json").providers.local.models[0],
      quotes: Object.fromEntries(
        quoting.map(({ id, quotes }) => [results.get(id).message.toolCallId, quotes.map(entryIds)]),
      ),
    };
  } finally {
    await sandbox.dispose();
  }
}

function sandboxOptions(session, { folds, cap }, steps, { api, cache, lifeSeconds, prices }, fit) {
  const id = session.model.split("/").at(-1);
  const names = new Set([...DEFAULT_TOOLS, ...steps.flatMap(({ calls }) => calls.map(({ tool }) => tool))]);
  const tools = [...names].map((name) => ({ name, description: name, parameters: { type: "object", properties: {} } }));
  const [{ usage, prompt, note }] = steps;
  const known = textTokens([prompt, note, ...tools.map((tool) => JSON.stringify(tool))], fit);
  const systemChars = Math.round((tokensSent(usage) - known) * fit.charsPerToken);
  return {
    bare: !folds,
    model: { id, api, cost: prices, contextWindow: WINDOW, reasoning: fit.reasons, input: ["text", "image"] },
    provider: {
      cache,
      lifeSeconds: Math.max(lifeSeconds, longestPauseSurvived(steps)),
      warmTokens: usage.cacheRead,
      charsPerToken: fit.charsPerToken,
    },
    settings: {
      compaction: { enabled: true, modelOverrides: cap && { [`local/${id}`]: { reserveTokens: WINDOW - cap } } },
      images: { autoResize: false },
      steeringMode: "all",
      tbox: folds && { fold: true },
    },
    files: { "tools.json": tools, "../agent/SYSTEM.md": filler(Math.max(1, systemChars), 0) },
  };
}

/** The entries of results, by call. A replay in which Pi refused a call or lost an answer would measure nothing. */
function resultsOf(entries, steps) {
  const failure = entries.find(({ message }) => message?.stopReason === "error");
  assert(!failure, failure?.message.errorMessage);
  const stored = entries.filter(({ message }) => message?.role === "toolResult");
  const results = new Map(stored.map((entry) => [entry.message.toolCallId.split("|")[0], entry]));
  for (const { id, result } of steps.flatMap(({ calls }) => calls))
    assert.equal(results.get(id)?.message.content[0].text, result, `Pi stored another result for ${id}.`);
  return results;
}
