/**
 * Works a value out once for each object, which must never change. The value goes when its object does, so this is no
 * state that could outlive a session.
 */
export function onceFor<Key extends object, Value extends object>(derive: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    const value = known.get(key) ?? derive(key);
    known.set(key, value);
    return value;
  };
}
