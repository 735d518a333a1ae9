import type {
  ComponentChildren,
  TargetedKeyboardEvent,
  TargetedPointerEvent,
  TargetedWheelEvent,
} from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Rect } from "../protocol.ts";
import { clamp } from "./format.ts";
import { IconButton } from "./Icon.tsx";
import { type Size, useSize } from "./size.ts";

interface Camera {
  x: number;
  y: number;
  scale: number;
}

export interface Scene {
  inSight(rect: Rect): boolean;
  /** For `marker-end`. */
  arrow: string;
}

interface Props extends Size {
  label: string;
  /** The camera goes back to the start when this changes. */
  subject: unknown;
  boxes: { rect: Rect }[];
  /** Where to start, if the whole is too large to read. */
  start: Rect | undefined;
  /** Kept in sight. */
  focus: Rect | undefined;
  /** Moves the selection by one node. */
  onStep(by: number): void;
  /** Acts on the selected node. */
  onEnter?(): void;
  children(scene: Scene): ComponentChildren;
}

const MARGIN = 12;
const LEAST_READABLE = 0.6;
/** A small picture grows to fill its port, up to this. */
const LARGEST_AT_FIRST = 1.15;
/** One that does not fit starts no larger than this, so that more of it shows. */
const LARGEST_OF_A_PART = 0.85;
const ZOOM_STEP = 1.3;
const KEY_PAN = 80;
const DRAG_THRESHOLD = 4;

/** An SVG picture to pan and zoom, by pointer, wheel or keyboard. */
export function Diagram(props: Props) {
  const { label, width, height, subject, boxes, start, focus, onStep, onEnter, children } = props;
  const ref = useRef<HTMLDivElement>(null);
  const port = useSize(ref);
  const arrowId = useId();
  const [moved, setMoved] = useState<{ subject: unknown; camera: Camera } | null>(null);
  const drag = useRef<{ x: number; y: number; from: Camera } | null>(null);

  const fitAcross = Math.min(LARGEST_AT_FIRST, Math.max(1, port.width - 2 * MARGIN) / Math.max(1, width));
  const fit = Math.min(fitAcross, Math.max(1, port.height - 2 * MARGIN) / Math.max(1, height));

  /** Keeps the picture from leaving the port. What fits whole is centred. */
  function confined({ x, y, scale }: Camera): Camera {
    const [spareX, spareY] = [port.width - width * scale, port.height - height * scale];
    return {
      x: scale <= fit ? spareX / 2 : clamp(x, spareX - port.width / 2, port.width / 2),
      y: clamp(y, Math.min(MARGIN, spareY - 4 * MARGIN), MARGIN),
      scale,
    };
  }
  const centredOn = (rect: Rect, scale: number) => ({
    x: port.width / 2 - (rect.x + rect.width / 2) * scale,
    y: port.height / 2 - (rect.y + rect.height / 2) * scale,
    scale,
  });

  /** Shows the start, and as many of the boxes at its height as there is room for. */
  function opening() {
    const scale = fit >= LEAST_READABLE ? fit : clamp(fitAcross, LEAST_READABLE, LARGEST_OF_A_PART);
    const { x, y } = confined(start ? centredOn(start, scale) : { x: 0, y: MARGIN, scale });
    let [left, right] = [width, 0];
    for (const { rect } of boxes) {
      const top = rect.y * scale + y;
      if (top < 0 || top > port.height) continue;
      [left, right] = [Math.min(left, rect.x), Math.max(right, rect.x + rect.width)];
    }
    const fits = (right - left) * scale <= port.width;
    return fits
      ? { x: (port.width - (left + right) * scale) / 2, y, scale }
      : { x: clamp(x, port.width - MARGIN - right * scale, MARGIN - left * scale), y, scale };
  }
  const camera = confined(moved && moved.subject === subject ? moved.camera : opening());
  const move = (to: Camera) => setMoved({ subject, camera: confined(to) });
  const pan = (x: number, y: number) => move({ ...camera, x: camera.x + x, y: camera.y + y });
  const showAll = () => move({ x: 0, y: MARGIN, scale: fit });

  function zoom(factor: number, x = port.width / 2, y = port.height / 2) {
    const scale = clamp(camera.scale * factor, Math.min(fit, 0.5), 3);
    const grown = scale / camera.scale;
    move({ x: x - (x - camera.x) * grown, y: y - (y - camera.y) * grown, scale });
  }

  const [left, top] = [-camera.x / camera.scale, -camera.y / camera.scale];
  const [right, bottom] = [left + port.width / camera.scale, top + port.height / camera.scale];
  const inSight = (rect: Rect) =>
    rect.x < right && rect.x + rect.width > left && rect.y < bottom && rect.y + rect.height > top;

  useLayoutEffect(() => {
    if (!focus || port.width === 0) return;
    const whole =
      focus.x >= left && focus.x + focus.width <= right && focus.y >= top && focus.y + focus.height <= bottom;
    if (!whole) move(centredOn(focus, Math.max(camera.scale, LEAST_READABLE)));
  }, [focus, port]);

  function onWheel(event: TargetedWheelEvent<HTMLElement>) {
    const box = event.currentTarget.getBoundingClientRect();
    if (event.ctrlKey || event.metaKey) {
      zoom(Math.exp(-event.deltaY / 300), event.clientX - box.x, event.clientY - box.y);
    } else {
      const to = confined({ ...camera, x: camera.x - event.deltaX, y: camera.y - event.deltaY });
      // At the picture's edge, the wheel scrolls the page around an embed.
      if (to.x === camera.x && to.y === camera.y) return;
      move(to);
    }
    event.preventDefault();
  }

  function onPointerMove(event: TargetedPointerEvent<HTMLElement>) {
    if (!drag.current || event.buttons !== 1) return;
    const { from } = drag.current;
    const [x, y] = [event.clientX - drag.current.x, event.clientY - drag.current.y];
    // Capturing at once would take the click from the node under the pointer.
    if (Math.hypot(x, y) > DRAG_THRESHOLD) event.currentTarget.setPointerCapture(event.pointerId);
    if (event.currentTarget.hasPointerCapture(event.pointerId))
      move({ ...from, x: from.x + x, y: from.y + y });
  }

  function onKeyDown(event: TargetedKeyboardEvent<HTMLElement>) {
    const keys: Record<string, (() => void) | undefined> = {
      ArrowUp: () => (event.shiftKey ? pan(0, KEY_PAN) : onStep(-1)),
      ArrowDown: () => (event.shiftKey ? pan(0, -KEY_PAN) : onStep(1)),
      ArrowLeft: () => pan(KEY_PAN, 0),
      ArrowRight: () => pan(-KEY_PAN, 0),
      "+": () => zoom(ZOOM_STEP),
      "-": () => zoom(1 / ZOOM_STEP),
      "0": showAll,
      Enter: onEnter,
    };
    const act = event.ctrlKey || event.metaKey ? undefined : keys[event.key];
    if (act) event.preventDefault();
    act?.();
  }

  return (
    <div class="diagram">
      <div
        ref={ref}
        class="port"
        role="listbox"
        aria-multiselectable
        aria-label={label}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onWheel={onWheel}
        onPointerDown={({ clientX: x, clientY: y }) => {
          drag.current = { x, y, from: camera };
        }}
        onPointerUp={() => {
          drag.current = null;
        }}
        onPointerMove={onPointerMove}
      >
        <svg role="none">
          <marker
            id={arrowId}
            viewBox="0 0 6 6"
            refX="6"
            refY="3"
            markerWidth="6"
            markerHeight="6"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path class="arrowhead" d="M0 0 6 3 0 6z" />
          </marker>
          <g transform={`translate(${camera.x} ${camera.y}) scale(${camera.scale})`}>
            {port.width > 0 && children({ inSight, arrow: `url(#${arrowId})` })}
          </g>
        </svg>
      </div>
      <div class="zoom">
        <IconButton icon="minus" label="Zoom out" onClick={() => zoom(1 / ZOOM_STEP)} />
        <IconButton icon="plus" label="Zoom in" onClick={() => zoom(ZOOM_STEP)} />
        <IconButton icon="fit" label="Fit" onClick={showAll} />
      </div>
    </div>
  );
}

interface BoxProps {
  rect: Rect;
  text: string;
  title: string;
  class?: string;
  selected: boolean;
  onPick(): void;
  children?: ComponentChildren;
}

/** A node of a diagram. */
export function Box({ rect, text, title, selected, onPick, children, ...rest }: BoxProps) {
  return (
    <g
      {...rest}
      role="option"
      aria-selected={selected}
      transform={`translate(${rect.x} ${rect.y})`}
      onClick={onPick}
    >
      <title>{title}</title>
      <rect width={rect.width} height={rect.height} rx={4} />
      <text x={rect.width / 2} y={rect.height / 2}>
        {text}
      </text>
      {children}
    </g>
  );
}
