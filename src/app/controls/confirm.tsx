import type { ComponentChildren, JSX } from "preact";
import { useId, useRef } from "preact/hooks";

interface ConfirmProps {
  children: ComponentChildren;
  class?: string;
  question: string;
  /** The label of the button that goes ahead. */
  answer: string;
  onConfirm: () => void;
}

/** A button that asks before it does what cannot be undone. */
export function Confirm({ children, question, answer, onConfirm, ...button }: ConfirmProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  return (
    <>
      <button {...button} type="button" onClick={() => dialog.current?.showModal()}>
        {children}
      </button>
      <dialog ref={dialog} aria-labelledby={id}>
        <p id={id}>{question}</p>
        <form method="dialog" class="row">
          <button type="submit">Keep it</button>
          <button type="submit" class="primary" onClick={onConfirm}>
            {answer}
          </button>
        </form>
      </dialog>
    </>
  );
}
