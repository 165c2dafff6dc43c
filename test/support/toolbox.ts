export const BUILT_INS = ["read", "bash", "edit", "write"];
export const RISK = { riskAcknowledged: true, riskJustification: "The user asked for a rename." };

export const readOnly = (name, description) => ({ name, description, annotations: { readOnlyHint: true } });
export const toolbox = (args) => ({ tool: "toolbox", args });

/** Settings that put toolsets on demand by default. */
export function onDemand(...ids) {
  const keys = ids.map((id) => `toolset-state:${id}`);
  return { toolsetDefaults: Object.fromEntries(keys.map((key) => [key, { enabled: true }])), tbox: { onDemand: keys } };
}

/** One prompt in which the model makes these calls in turn. Request `n` carries the result of call `n`, from 1. */
export function use(sandbox, pi, ...calls) {
  sandbox.model.reply(...calls.map(toolbox));
  return pi.prompt();
}

export const resultOf = (request) => request.toolResults.at(-1).text;

/** The `details` of every toolbox result on the branch. */
export async function detailsOf(pi) {
  const messages = (await pi.entries()).map(({ message }) => message);
  return messages.filter((message) => message?.toolName === "toolbox").map(({ details }) => details);
}

/** Settings that switch toolsets off by default. */
export const pinnedOff = (...ids) => ({
  toolsetDefaults: Object.fromEntries(ids.map((id) => [`toolset-state:${id}`, { enabled: false }])),
});

export const script = (code) => ({ tool: "codemode", args: { code } });
