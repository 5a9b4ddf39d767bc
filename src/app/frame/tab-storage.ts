// Maps that outlast a reload. Each tab has its own.

export function recall<Key, Value>(name: string): Map<Key, Value> {
  try {
    return new Map(JSON.parse(sessionStorage.getItem(`replay-lab-${name}`) ?? "[]"));
  } catch {
    return new Map();
  }
}

export function remember(name: string, map: Map<unknown, unknown>): void {
  try {
    sessionStorage.setItem(`replay-lab-${name}`, JSON.stringify([...map]));
  } catch {
    // With storage blocked or full, the map lasts until a reload.
  }
}
