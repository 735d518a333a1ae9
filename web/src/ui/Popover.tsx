import type { ComponentChildren } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { clamp } from "./format.ts";
import { Icon } from "./Icon.tsx";

const WIDTH = 330;
const MARGIN = 6;
/** With less than this below its button, a panel opens upwards. */
const LEAST_ROOM = 300;

/** A button that opens a small panel. Escape, or a click elsewhere, closes the panel. */
export function Popover({ label, children }: { label: string; children: ComponentChildren }) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const [open, setOpen] = useState(false);
  const anchor = open ? button.current?.getBoundingClientRect() : undefined;
  const below = innerHeight - (anchor?.bottom ?? 0);
  const upwards = anchor && below < LEAST_ROOM && anchor.top > below;
  const place = anchor && {
    [upwards ? "bottom" : "top"]: `${(upwards ? innerHeight - anchor.top : anchor.bottom) + MARGIN}px`,
    left: `${clamp(anchor.left, MARGIN, innerWidth - WIDTH - MARGIN)}px`,
    width: `${WIDTH}px`,
    maxHeight: `${(upwards ? anchor.top : below) - 2 * MARGIN}px`,
  };
  return (
    <>
      <button ref={button} type="button" class="quiet" popovertarget={id}>
        {label} <Icon name="chevron" />
      </button>
      <div
        id={id}
        popover="auto"
        class="popover"
        style={place}
        onBeforeToggle={({ newState, currentTarget: panel }) => {
          // What has the focus is about to go with the panel's content.
          if (panel.matches(":focus-within")) button.current?.focus();
          setOpen(newState === "open");
        }}
      >
        {open && children}
      </div>
    </>
  );
}
