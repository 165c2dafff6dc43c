import { useLayoutEffect, useState } from "react";

/**
 * What `load` gives, which is undefined until it first has. It is asked again whenever `basis` changes, and the last
 * answer stays meanwhile. A failure gives undefined, so this is for what a view can do without.
 */
export function useBackground<Value>(
  load: ((signal: AbortSignal) => Value | Promise<Value>) | undefined,
  basis: unknown,
): Value | undefined {
  const [value, setValue] = useState<Value>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: `load` reads for itself what `basis` stands for.
  useLayoutEffect(() => {
    if (!load) return undefined;
    const loading = new AbortController();
    const settle = (loaded: Value | undefined): void => (loading.signal.aborted ? undefined : setValue(loaded));
    const answer = load(loading.signal);
    if (answer instanceof Promise) answer.then(settle, () => settle(undefined));
    else settle(answer);
    return () => loading.abort();
  }, [load, basis]);
  return value;
}
