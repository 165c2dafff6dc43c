import type { ReactElement } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import type { Search } from "../../hooks/use-search.ts";
import { type Line, toned, widthOf } from "./line.ts";
import { Lines } from "./lines.tsx";

interface SearchFieldProps {
  readonly search: Search;
  readonly placeholder?: string;
}

export function SearchField({ search, placeholder = "type to search" }: SearchFieldProps): ReactElement | null {
  const { live, focused } = useEnvironment();
  if (!live) return null;
  const { input, query, refusal } = search;
  const prompt = toned(query === "" ? "muted" : "accent", " Search: ");
  const note = refusal ? toned("error", refusal) : toned("dim", query === "" ? placeholder : "");
  input.focused = focused;
  const field = (width: number): Line[] => {
    const room = Math.max(4, width - widthOf([prompt]) - (refusal ? refusal.length : 1));
    return input.render(query === "" ? 2 : room).map((styled) => [prompt, { styled }, note]);
  };
  return <Lines lines={field} />;
}
