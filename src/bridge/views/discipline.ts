import type { DisciplineProps } from "../../../components/discipline/discipline.tsx";
import type { View } from "../view.ts";

export const disciplineView: View<DisciplineProps> = async () =>
  (await import("../../../components/discipline/discipline.tsx")).Discipline;
