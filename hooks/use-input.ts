import { useLayoutEffect, useRef } from "react";
import { useEnvironment, type ViewInput } from "./environment.ts";

/** Listens to keys and the wheel for as long as the component is mounted. */
export function useInput(listener: (input: ViewInput) => void): void {
  const { input } = useEnvironment();
  const latest = useRef(listener);
  useLayoutEffect(() => {
    latest.current = listener;
  });
  useLayoutEffect(() => input.subscribe((event) => latest.current(event)), [input]);
}
