import { signal } from "@preact/signals";
import { recall, remember } from "./tab-storage.ts";

const places = signal(recall<string, string>("places"));

/** The address of a view as the reader left it. */
export function placeIn(view: string): string {
  return places.value.get(view) ?? `#/${view}`;
}

export function keepPlace(view: string, address: string): void {
  places.value = new Map(places.peek()).set(view, address);
  remember("places", places.peek());
}
