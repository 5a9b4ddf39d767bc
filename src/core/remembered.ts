interface Memory<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** The value that a map holds for `key`, which is made and put there if it has none. */
export function remembered<Key, Value>(
  memory: Memory<Key, Value>,
  key: Key,
  make: (key: Key) => Value,
): Value {
  let value = memory.get(key);
  if (value === undefined) memory.set(key, (value = make(key)));
  return value;
}
