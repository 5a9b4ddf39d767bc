import { signal } from "@preact/signals";

/** The fragment `#/name/rest?params`. `rest` is as it stands in the URL, not decoded. */
export interface Route {
  name: string;
  rest: string;
  params: URLSearchParams;
}

export type Params = Record<string, string | number | undefined> | URLSearchParams;

function currentRoute(): Route {
  const [path, ...query] = location.hash.replace(/^#\/?/, "").split("?");
  const [name, ...rest] = path.split("/");
  return { name, rest: rest.join("/"), params: new URLSearchParams(query.join("?")) };
}

export const route = signal(currentRoute());
addEventListener("hashchange", () => (route.value = currentRoute()));

/** `href("trials", { run: id })` is "#/trials?run=…". Undefined parameters are left out. */
export function href(path: string, params: Params = {}): string {
  const pairs = params instanceof URLSearchParams ? [...params] : Object.entries(params);
  const given = pairs.flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return given.length > 0 ? `#/${path}?${new URLSearchParams(given).toString()}` : `#/${path}`;
}

export function navigate(path: string, params?: Params): void {
  location.hash = href(path, params);
}

/** Changes parameters of this view without adding to the history. Undefined removes one. */
export function setParams(changes: Record<string, string | number | undefined>): void {
  const { name, rest, params } = route.peek();
  const path = rest ? `${name}/${rest}` : name;
  history.replaceState(null, "", href(path, { ...Object.fromEntries(params), ...changes }));
  route.value = currentRoute();
}
