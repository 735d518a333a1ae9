import type { ComponentChildren, TargetedKeyboardEvent } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { clamp, classes } from "./format.ts";
import { useSize } from "./size.ts";

/** Rows are fetched in steps of this many, with a step to spare on each side. */
const STEP = 8;

/** The part of a long list that is in sight. `window` is the range of rows worth having. */
export function useViewport(rowHeightAt: number | ((width: number) => number)) {
  const ref = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(ref);
  const [firstStep, setFirstStep] = useState(0);
  const rowHeight = typeof rowHeightAt === "number" ? rowHeightAt : rowHeightAt(width);
  const visible = Math.ceil(height / rowHeight);
  const start = Math.max(0, firstStep - 1) * STEP;
  const window = { start, count: (firstStep + 2) * STEP + visible - start };
  const onScroll = () => setFirstStep(Math.floor((ref.current?.scrollTop ?? 0) / rowHeight / STEP));
  return { ref, width, height, rowHeight, visible, window, onScroll };
}

export type Viewport = ReturnType<typeof useViewport>;

interface Props<Item> {
  label: string;
  viewport: Viewport;
  total: number;
  /** Consecutive items, of which the first has the index `start`. */
  items: readonly Item[];
  start: number;
  /** The item that the keyboard moves from. */
  active: number | null;
  /** The selected items, of which one is kept in sight. */
  selected: readonly number[];
  class?: string;
  classOf?(item: Item): string;
  onPick(index: number): void;
  onHover?(item: Item | null): void;
  children(item: Item): ComponentChildren;
}

/** A list box that holds only the rows in sight. */
export function VirtualList<Item>(props: Props<Item>) {
  const { viewport, total, items, start, active, selected, onPick, onHover } = props;
  const { ref, rowHeight, height, visible } = viewport;
  const id = useId();

  useLayoutEffect(() => {
    const [list, first] = [ref.current, selected[0]];
    if (!list || first === undefined) return;
    const wanted = active !== null && selected.includes(active) ? [active] : selected;
    const offsetOf = (index: number) => index * rowHeight - list.scrollTop;
    if (wanted.some((index) => offsetOf(index) >= 0 && offsetOf(index) + rowHeight <= height)) return;
    const offset = offsetOf(wanted[0] ?? first);
    const near = offset > -2 * rowHeight && offset < height + rowHeight;
    list.scrollTop += near
      ? Math.min(offset, Math.abs(offset + rowHeight - height))
      : offset - (height - rowHeight) / 3;
  }, [ref, selected, active, rowHeight, height, total > 0]);

  function onKeyDown(event: TargetedKeyboardEvent<HTMLElement>) {
    const moves: Record<string, number> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -visible,
      PageDown: visible,
      Home: -total,
      End: total,
      Enter: 0,
    };
    const move = moves[event.key];
    if (move === undefined || total === 0) return;
    event.preventDefault();
    onPick(clamp((active ?? -1) + move, 0, total - 1));
  }

  const showsActive = active !== null && active >= start && active < start + items.length;
  return (
    <div
      ref={ref}
      class={classes("list", props.class)}
      role="listbox"
      aria-label={props.label}
      aria-multiselectable
      aria-activedescendant={showsActive ? `${id}-${active}` : undefined}
      tabIndex={0}
      style={{ "--row": `${rowHeight}px` }}
      onScroll={viewport.onScroll}
      onKeyDown={onKeyDown}
      onPointerLeave={() => onHover?.(null)}
    >
      <div class="rows" style={{ height: `${total * rowHeight}px`, paddingTop: `${start * rowHeight}px` }}>
        {items.map((item, offset) => {
          const index = start + offset;
          return (
            // biome-ignore lint/a11y: the list box holds the focus and takes the keys
            <div
              key={index}
              id={`${id}-${index}`}
              role="option"
              class={classes("row", props.classOf?.(item), index === active && "active")}
              aria-selected={selected.includes(index)}
              aria-posinset={index + 1}
              aria-setsize={total}
              onClick={() => onPick(index)}
              onPointerMove={() => onHover?.(item)}
            >
              {props.children(item)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
