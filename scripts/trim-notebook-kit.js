// notebook-kit brings a TypeScript compiler, and builtins that load from a CDN. Cells here use neither.
const REPLACEMENTS = {
  "notebook-kit/dist/src/javascript/typescript.js": "export let transpileTypeScript;",
  "notebook-kit/dist/src/runtime/stdlib/index.js": "export const library = {};",
};

export const trimNotebookKit = {
  name: "trim-notebook-kit",
  load: (id) => Object.entries(REPLACEMENTS).find(([path]) => id.endsWith(path))?.[1],
};
