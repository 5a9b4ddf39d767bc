import { maybeParseJavaScript } from "@observablehq/notebook-kit";
import MarkdownIt from "markdown-it";
import { notebookHref } from "./href.ts";

// No raw HTML and no images: a note can neither run code nor call another host just by being shown.
const markdown = new MarkdownIt({ html: false }).disable("image");

markdown.inline.ruler.push("expression", (state, silent) => {
  const source =
    state.src.startsWith("${", state.pos) && expressionAt(state.src.slice(state.pos + 2, state.posMax));
  if (!source) return false;
  if (!silent) state.push("expression", "", 0).content = source;
  state.pos += source.length + 3;
  return true;
});

/** The text before the first closing brace at which it is a whole expression. */
function expressionAt(text: string): string | undefined {
  for (let end = text.indexOf("}"); end >= 0; end = text.indexOf("}", end + 1)) {
    if (maybeParseJavaScript(text.slice(0, end))?.expression) return text.slice(0, end);
  }
}

markdown.renderer.rules.expression = (tokens, at) => {
  const source = markdown.utils.escapeHtml(tokens[at].content);
  return `<span data-expression="${source}"><code>${source}</code></span>`;
};

// A link to a sibling file works in a Markdown viewer as it is, and here as a route.
const normalizeLink = markdown.normalizeLink.bind(markdown);
markdown.normalizeLink = (url) => {
  const sibling = /^([\w-]+)\.md$/.exec(url);
  return sibling ? notebookHref(sibling[1]) : normalizeLink(url);
};

/** A note as HTML, with a `[data-expression]` element for each `${…}` outside code. */
export function renderProse(source: string): string {
  return markdown.render(source);
}
