import MarkdownIt from "markdown-it";
import glossary from "../../../docs/glossary.md?raw";

const markdown = new MarkdownIt();
// The glossary links only within itself, and in the page a fragment is a route.
markdown.normalizeLink = (url) => url.replace("#", "#/glossary?term=");

export const entries = [...glossary.matchAll(/^## (.+)\n\n(.+)$/gm)].map(([, term, meaning]) => ({
  term,
  anchor: term.toLowerCase().replaceAll(" ", "-"),
  html: markdown.renderInline(meaning),
}));
