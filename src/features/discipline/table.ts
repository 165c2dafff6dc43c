import { describeEffect } from "../../commands/effect.ts";
import { listed } from "../../util/text.ts";
import { type CommandTable, type Invocation, JSON_FLAG, lazyView, type Needs, SWITCH } from "../feature.ts";
import { type Discipline, PI_SEARCH_TOOLS } from "./discipline.ts";
import { buildReport } from "./report.ts";
import { DISCIPLINE } from "./setting.ts";

type Uses = Needs<"refresh" | "updateSettings">;

const disciplineView = lazyView(() => import("../../../components/discipline/discipline.tsx"), "Discipline");

export function disciplineTable(session: Uses, discipline: Discipline): CommandTable {
  return {
    name: "tool-discipline",
    description: "Have the model search with search tools, not with bash",
    commands: [
      {
        syntax: [],
        flags: [JSON_FLAG],
        summary: "Show the search tools, and whether the rules are in the prompt",
        run: ({ ctx, reply, has }) => {
          const report = buildReport(discipline, session.refresh(), ctx);
          return has(JSON_FLAG) ? reply.json(report) : reply.print(disciplineView, { report });
        },
      },
      {
        syntax: [SWITCH],
        summary: "Switch the discipline, for this session and later ones",
        run: (invocation) => turn(session, discipline, invocation),
      },
    ],
  };
}

async function turn(session: Uses, discipline: Discipline, { arg, reply }: Invocation): Promise<void> {
  const wanted = arg(SWITCH) === "on";
  const before = session.refresh();
  // Off is the default, so it leaves the file as it was before on.
  await session.updateSettings("global", DISCIPLINE.set(wanted || undefined));
  discipline.apply(true);
  const after = session.refresh();
  const { enabled } = discipline;

  const moved = PI_SEARCH_TOOLS.filter((tool) => before.active.has(tool) !== after.active.has(tool));
  const effect = moved.length > 0 ? ` ${enabled ? "Activated" : "Deactivated"} ${listed(moved)}.` : "";
  const caveats = PI_SEARCH_TOOLS.flatMap((tool) => {
    const obstacle = enabled && discipline.obstacle(tool);
    return obstacle ? `Left out ${tool}: ${obstacle}.` : [];
  });
  if (enabled !== wanted) {
    caveats.push(`Saved ${arg(SWITCH)} for other projects. Here tbox.toolDiscipline in .pi/settings.json decides.`);
  }
  const lines = [
    `Search discipline is ${enabled ? "on" : "off"}.${effect}`,
    ...caveats,
    ...describeEffect(before, after),
  ];
  await reply.say(lines.filter(Boolean).join("\n"), caveats.length > 0 ? "warning" : "info");
}
