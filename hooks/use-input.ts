import { useLayoutEffect, useRef } from "react";
import { useEnvironment, type ViewInput } from "./environment.ts";

/** Listens to keys and the wheel for as long as the component is mounted. */
export function useInput(listener: (input: ViewInput) => void): void {
  const { listeners } = useEnvironment();
  const latest = useRef(listener);
  useLayoutEffect(() => {
    latest.current = listener;
  });
  useLayoutEffect(() => {
    const hear = (input: ViewInput): void => latest.current(input);
    listeners.add(hear);
    return () => void listeners.delete(hear);
  }, [listeners]);
}
