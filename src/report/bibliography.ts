import { listed } from "../core/words.ts";
import { WORKS, type Work, type WorkKey } from "../tasks/methods/works.ts";
import { citedIn, type Contents } from "./contents.ts";
import { latexText } from "./latex-text.ts";

/** The works that the methods cite. The lab is cited at the version that computed the run. */
export function worksOf({ methods, version }: Contents): [WorkKey, Work][] {
  return citedIn(methods).map((key) => {
    const work: Work = WORKS[key];
    const note = `Version ${version}`;
    return [key, key === "replaylab" ? { ...work, fields: { ...work.fields, note } } : work];
  });
}

export function bibtex(works: [WorkKey, Work][]): string {
  const entries = works.map(([key, { type, authors, title, year, fields }]) => {
    // Braces keep an organisation's name whole, and a title's capitals.
    const names = authors.map((name) => (name.includes(",") ? latexText(name) : `{${latexText(name)}}`));
    const all = [
      ["author", names.join(" and ")],
      ["title", `{${latexText(title)}}`],
      ["year", year],
      ...Object.entries(fields).map(([name, value]) => [name, bibtexValue(name, value)]),
    ];
    return `@${type}{${key},\n${all.map(([name, value]) => `  ${name} = {${value}},\n`).join("")}}\n`;
  });
  return entries.join("\n");
}

function bibtexValue(field: string, value: string): string {
  if (field === "url" || field === "doi") return value;
  // BibTeX counts even escaped braces.
  return field === "pages" ? value.replace("–", "--") : latexText(value.replace(/[{}]/g, ""));
}

/** Such as "Mnih et al., 2016". */
export function shortReference({ authors, year }: Work): string {
  const families = authors.map((name) => name.split(",")[0]);
  return `${families.length > 2 ? `${families[0]} et al.` : listed(families)}, ${year}`;
}

export function fullReference({ authors, year, title, fields }: Work): string {
  const where = Object.entries(fields).map(([name, value]) => (name === "doi" ? `doi:${value}` : value));
  return `${authors.join("; ")} (${year}). ${title}. ${where.join(", ")}.`;
}
