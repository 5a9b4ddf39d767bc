// Where the reader last stood in each view. It lasts as long as the tab, and each tab has its own.

import { signal } from "@preact/signals";

const KEY = "replay-lab-places";

function stored(): [string, string][] {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? "[]");
  } catch {
    return [];
  }
}

const places = signal(new Map(stored()));

/** The address of a view as the reader left it. */
export function placeIn(view: string): string {
  return places.value.get(view) ?? `#/${view}`;
}

export function keepPlace(view: string, address: string): void {
  places.value = new Map(places.peek()).set(view, address);
  try {
    sessionStorage.setItem(KEY, JSON.stringify([...places.peek()]));
  } catch {
    // With storage blocked or full, the places last until a reload.
  }
}
