import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../core/input-error.ts";
import { ignoreRepeatPresses } from "./double-click.ts";
import { Notice } from "./notice.tsx";

/** While `loading`, `value` is still the last one, so that a view does not blink. */
export interface Async<Value> {
  loading: boolean;
  value?: Value;
  error?: string;
}

/** Loads again whenever `inputs` change. An overtaken load is aborted and ignored. */
export function useAsync<Value>(
  load: (signal: AbortSignal) => Promise<Value>,
  inputs: unknown[],
): Async<Value> {
  const [state, setState] = useState<Async<Value>>({ loading: true });
  useEffect(() => {
    const overtaken = new AbortController();
    const settle = (outcome: Async<Value>) => overtaken.signal.aborted || setState(outcome);
    setState(({ value }) => ({ loading: true, value }));
    load(overtaken.signal).then(
      (value) => settle({ loading: false, value }),
      (error) => settle({ loading: false, error: messageOf(error) }),
    );
    return () => overtaken.abort();
  }, inputs);
  return state;
}

interface LoadedProps<Value> {
  state: Async<Value>;
  /** What to do about an error. */
  advice?: string;
  children: (value: Value) => ComponentChildren;
}

export function Loaded<Value>({ state, advice, children }: LoadedProps<Value>): JSX.Element {
  if (state.error !== undefined) {
    return (
      <Notice kind="error">
        {state.error} {advice}
      </Notice>
    );
  }
  if (state.loading && state.value === undefined) {
    return (
      <p class="loading" role="status">
        Loading…
      </p>
    );
  }
  return <>{children(state.value as Value)}</>;
}

export interface Action<Arguments extends unknown[]> {
  run: (...values: Arguments) => void;
  busy: boolean;
  error?: string;
}

/** Work that the user starts, with its failure kept to show beside the control. */
export function useAction<Arguments extends unknown[]>(
  work: (...values: Arguments) => Promise<unknown>,
): Action<Arguments> {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  // The state reaches a handler only with the next render, which a second press can beat.
  const working = useRef(false);
  function run(...values: Arguments): void {
    if (working.current) return;
    working.current = true;
    ignoreRepeatPresses();
    setState({ busy: true });
    const end = (error?: string): void => {
      working.current = false;
      setState({ busy: false, error });
    };
    work(...values).then(
      () => end(),
      (error) => end(messageOf(error)),
    );
  }
  return { ...state, run };
}
