import { selectConsents, selectLoans, timeLeft } from "../../../store/loans.ts";
import { totalChars } from "../../../store/summaries.ts";
import { grouped, listed, plural } from "../../../util/text.ts";
import { CHECKS, diagnose } from "../doctor.ts";
import { onDemandToolsets } from "../on-demand.ts";
import type { Call } from "../parameters.ts";
import { waitingSkills } from "../skill-search.ts";
import { type ActionContext, bounded, type Outcome } from "./action.ts";

export function status(_call: Call, { session }: ActionContext): Outcome {
  const snapshot = session.refresh();
  const [loans, consents] = [selectLoans(snapshot), selectConsents(snapshot)];
  const rows = loans.map(
    (loan) =>
      `${loan.tool} (${timeLeft(loan)}${loan.active ? "" : ", not active"})${loan.reason && `: ${loan.reason}`}`,
  );
  const headline = `${plural(loans.length, "tool")} on loan (${grouped(totalChars(loans))} chars).`;
  const names = onDemandToolsets(snapshot).map(({ name }) => name);
  const skills = waitingSkills(snapshot).length;
  const onDemand = [listed(names, 30), skills > 0 && plural(skills, "skill")].filter(Boolean).join("; ") || "nothing";
  const allowed = consents.map((consent) => `${consent.tool} (may be called, ${timeLeft(consent)})`);
  const lines = [
    loans.length > 0 ? headline : "Nothing is on loan.",
    ...bounded([...rows, ...allowed]),
    `On demand: ${onDemand}`,
  ];
  return { lines, details: { loans, consents, verdict: diagnose(snapshot).verdict } };
}

export function doctor(_call: Call, { session }: ActionContext): Outcome {
  const diagnosis = diagnose(session.refresh());
  const { verdict, findings } = diagnosis;
  const passed = Object.entries(CHECKS).filter(([name]) => !findings.some(({ check }) => check === name));
  return {
    lines: [
      `verdict: ${verdict}`,
      ...findings.map((finding) => `${finding.check}: ${finding.verdict}. ${finding.message}`),
      ...passed.map(([name, meaning]) => `${name}: ok. ${meaning}`),
      ...(findings.length > 0 ? ["Nothing was repaired. Only the user can run these commands."] : []),
    ],
    details: diagnosis,
  };
}
