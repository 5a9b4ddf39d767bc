import { readdirSync, readFileSync } from "node:fs";
import { transpileJavaScript } from "@observablehq/notebook-kit";
import { expect, test } from "vitest";
import { parseNotebook } from "./document.ts";

const hostsIn = (source) =>
  [...transpileJavaScript(source).body.matchAll(/https?:\/\/([^/"]+)/g)].map(([, host]) => host);

test.each(["npm", "jsr", "observable"])(
  "the manual names the host that an import from %s: asks",
  (scheme) => {
    const [host] = hostsIn(`import { a } from "${scheme}:@some/thing";`);
    expect(readFileSync("docs/notebooks.md", "utf8")).toContain(`\`${scheme}:…\` asks \`${host}\``);
  },
);

test.each(readdirSync("notebooks"))("no cell of %s names a host", (file) => {
  const cells = parseNotebook(readFileSync(`notebooks/${file}`, "utf8")).filter(
    ({ kind }) => kind !== "note",
  );
  expect(cells.flatMap(({ source }) => hostsIn(source))).toEqual([]);
});
