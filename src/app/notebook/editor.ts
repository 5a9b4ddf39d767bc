import { javascript } from "@codemirror/lang-javascript";
import { markdown } from "@codemirror/lang-markdown";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import { EditorView, minimalSetup } from "codemirror";

export interface EditorOptions {
  parent: HTMLElement;
  text: string;
  language: "javascript" | "markdown";
  label: string;
  onChange: (text: string) => void;
}

// The colours are in notebook.css, so that they follow the theme.
const highlights = HighlightStyle.define([
  { tag: [tags.keyword, tags.heading], class: "syntax-keyword" },
  { tag: [tags.string, tags.url, tags.monospace], class: "syntax-string" },
  { tag: [tags.number, tags.bool, tags.null], class: "syntax-number" },
  { tag: tags.comment, class: "syntax-comment" },
]);

/** Tab is left to the browser, so that the keyboard can leave the editor. */
export function createEditor({ parent, text, language, label, onChange }: EditorOptions): EditorView {
  return new EditorView({
    parent,
    doc: text,
    extensions: [
      minimalSetup,
      language === "markdown" ? markdown() : javascript(),
      syntaxHighlighting(highlights),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
    ],
  });
}
