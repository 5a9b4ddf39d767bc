export function notebookHref(name: string): string {
  return `#/notebook/${name}`;
}
