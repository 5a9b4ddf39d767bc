import { type JSX, render } from "preact";

/** Lets a cell return a component: it lives exactly as long as its element is in the page. */
class Mount extends HTMLElement {
  content?: JSX.Element;

  connectedCallback(): void {
    render(this.content, this);
  }

  disconnectedCallback(): void {
    render(null, this);
  }
}

customElements.define("lab-mount", Mount);

export function mount(content: JSX.Element): HTMLElement {
  return Object.assign(new Mount(), { content });
}
