import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { afterScroll, limitsOf, MAX_TRACK, type Position, topFor } from "./scroll.ts";

const ROW_HEIGHT = 52;

interface VirtualListProps {
  label: string;
  /** The id of the text that explains the keys. */
  describedBy: string;
  length: number;
  row: (position: number) => ComponentChildren;
  isSelected: (position: number) => boolean;
  /** The positions in view, `to` excluded. It may lie past the end. */
  onRange: (from: number, to: number) => void;
  /** Enter or a click; `adding` for Space, a click with a modifier key, or one on `[data-adds]`. */
  onChoose: (position: number, adding: boolean) => void;
}

/** A list box of any length, which draws only the rows in view. */
export function VirtualList(props: VirtualListProps): JSX.Element {
  const { label, describedBy, length, row, isSelected, onRange, onChoose } = props;
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const [height, setHeight] = useState(0);
  const [position, setPosition] = useState<Position>({ top: 0, offset: 0 });
  const [active, setActive] = useState(0);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ target }]) => setHeight(target.clientHeight));
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);

  const limits = limitsOf(length * ROW_HEIGHT, height);
  const from = Math.floor(position.offset / ROW_HEIGHT);
  const to = Math.ceil((position.offset + height) / ROW_HEIGHT);
  useEffect(() => onRange(from, to), [from, to]);
  const shown = Array.from({ length: Math.max(0, Math.min(to, length) - from) }, (_, at) => from + at);
  // The keyboard goes on from what is in view, wherever the list was scrolled.
  const current = shown.includes(active) ? active : from;

  function onKeyDown(event: KeyboardEvent): void {
    const page = Math.floor(height / ROW_HEIGHT);
    const moves: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      Home: -length,
      End: length,
    };
    if (event.key === "Enter" || event.key === " ") onChoose(current, event.key === " ");
    else if (event.key in moves) reveal(Math.max(0, Math.min(current + moves[event.key], length - 1)));
    else return;
    event.preventDefault();
  }

  function reveal(target: number): void {
    if (!box.current) return;
    const offset = Math.min(
      Math.max(position.offset, (target + 1) * ROW_HEIGHT - height),
      target * ROW_HEIGHT,
    );
    box.current.scrollTop = topFor(position, offset, limits);
    setPosition({ top: box.current.scrollTop, offset });
    setActive(target);
  }

  function onClick(event: MouseEvent, at: number): void {
    const adding = event.shiftKey || event.ctrlKey || event.metaKey;
    setActive(at);
    onChoose(at, adding || (event.target as Element).closest("[data-adds]") !== null);
  }

  return (
    <div
      ref={box}
      class="virtual-list"
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-describedby={describedBy}
      aria-multiselectable
      aria-activedescendant={shown.length > 0 ? `${id}-${current}` : undefined}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget: { scrollTop } }) =>
        setPosition((last) => afterScroll(last, scrollTop, limits))
      }
    >
      <div style={{ height: `${Math.min(length * ROW_HEIGHT, MAX_TRACK)}px` }}>
        <div class="virtual-window" style={{ height: `${Math.min(height, length * ROW_HEIGHT)}px` }}>
          {shown.map((at) => (
            <div
              key={at}
              id={`${id}-${at}`}
              role="option"
              class={at === current ? "active" : undefined}
              aria-posinset={at + 1}
              aria-setsize={length}
              aria-selected={isSelected(at)}
              style={{ height: `${ROW_HEIGHT}px`, top: `${at * ROW_HEIGHT - position.offset}px` }}
              onClick={(event) => onClick(event, at)}
            >
              {row(at)}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
