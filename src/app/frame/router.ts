import { signal } from "@preact/signals";
import { keepPlace, placeIn } from "./places.ts";
import { noteScroll } from "./scroll.ts";

/** The fragment `#/name/rest?params`. `rest` is as it stands in the URL, not decoded. */
export interface Route {
  name: string;
  rest: string;
  params: URLSearchParams;
}

export type Params = Record<string, string | number | undefined> | URLSearchParams;

export function routeOf(address: string): Route {
  const [path, ...query] = address.replace(/^#\/?/, "").split("?");
  const [name, ...rest] = path.split("/");
  return { name, rest: rest.join("/"), params: new URLSearchParams(query.join("?")) };
}

function arrive(): Route {
  const current = routeOf(location.hash);
  keepPlace(current.name, location.hash || "#/");
  noteScroll();
  return current;
}

export const route = signal(arrive());
addEventListener("hashchange", () => (route.value = arrive()));

/** `href("trials", { run: id })` is "#/trials?run=…". Undefined parameters are left out. */
export function href(path: string, params: Params = {}): string {
  const pairs = params instanceof URLSearchParams ? [...params] : Object.entries(params);
  const given = pairs.flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return given.length > 0 ? `#/${path}?${new URLSearchParams(given).toString()}` : `#/${path}`;
}

export function navigate(path: string, params?: Params): void {
  location.hash = href(path, params);
}

/**
 * Changes parameters of a view without adding to the history. Undefined removes one. Work that takes a while names
 * its `view`, as the reader may have left it by then.
 */
export function setParams(
  changes: Record<string, string | number | undefined>,
  view = route.peek().name,
): void {
  const { rest, params } = routeOf(placeIn(view));
  const address = href(rest ? `${view}/${rest}` : view, { ...Object.fromEntries(params), ...changes });
  if (view !== route.peek().name) return keepPlace(view, address);
  history.replaceState(history.state, "", address);
  route.value = arrive();
}
