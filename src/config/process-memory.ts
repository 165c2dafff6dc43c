/** What must outlive a session and a reload, each of which loads us anew. */
export function processMemory<Value>(name: string): Map<string, Value> {
  const key = Symbol.for(`pi-tbox-ink.${name}`);
  if (!Reflect.has(globalThis, key)) Reflect.set(globalThis, key, new Map());
  return Reflect.get(globalThis, key);
}
