import "./glossary.css";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Route } from "../frame/router.ts";
import { entries } from "./entries.ts";

export default function Glossary({ params }: Route): JSX.Element {
  const wanted = params.get("term");
  const list = useRef<HTMLDListElement>(null);
  useEffect(() => {
    const entry = list.current?.querySelector<HTMLElement>("[aria-current]");
    entry?.scrollIntoView({ block: "center" });
    entry?.focus({ preventScroll: true });
  }, [wanted]);

  return (
    <>
      <h1>Glossary</h1>
      <dl ref={list} class="glossary">
        {entries.map(({ term, anchor, html }) => (
          <div key={anchor} tabIndex={-1} aria-current={anchor === wanted || undefined}>
            <dt>{term}</dt>
            <dd dangerouslySetInnerHTML={{ __html: html }} />
          </div>
        ))}
      </dl>
    </>
  );
}
