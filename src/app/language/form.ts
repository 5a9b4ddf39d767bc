// A language task's controls, as the URL holds them. Their text stays text until a plan's parser has read it.

/** The `attack` that stands for the protocol's conditions together. */
export const ALL = "all";

export function formFrom<Form extends Record<string, string>>(params: URLSearchParams, defaults: Form): Form {
  const entries = Object.entries(defaults).map(([name, value]) => [name, params.get(name) ?? value]);
  return Object.fromEntries(entries) as Form;
}

/** An empty box is no number, where `Number` would make it 0. */
export function numberOf(text: string): number {
  return Number(text.trim() || Number.NaN);
}
