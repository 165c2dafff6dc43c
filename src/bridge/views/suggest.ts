import type { ReadingProps } from "../../../components/suggest/reading.tsx";
import type { SuggestProps } from "../../../components/suggest/suggest.tsx";
import type { View } from "../view.ts";

export const readingView: View<ReadingProps> = async () =>
  (await import("../../../components/suggest/reading.tsx")).Reading;

export const suggestView: View<SuggestProps> = async () =>
  (await import("../../../components/suggest/suggest.tsx")).Suggest;
