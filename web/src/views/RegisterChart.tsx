import { useCallback, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { LiveRange, RegisterMap } from "../protocol.ts";
import { useStore } from "../store/hooks.ts";
import { Canvas, type Painter, tickStep } from "../ui/Canvas.tsx";
import { clamp, tintColour } from "../ui/format.ts";
import { IconButton } from "../ui/Icon.tsx";
import { type Size, useSize } from "../ui/size.ts";

const LEFT = 40;
const RIGHT = 10;
const PRESSURE_HEIGHT = 52;
const TOP = PRESSURE_HEIGHT + 10;
const AXIS_HEIGHT = 18;
/** Zooming stops widening an instruction, and heightening a register, at these. */
const WIDEST_COLUMN = 40;
const TALLEST_STRIPE = 22;
const ZOOM_STEP = 2;

/** The map, with what its picture needs: the registers that are ever used, which alone get a stripe. */
export function survey(map: RegisterMap) {
  const used = new Set<number>();
  for (const { byte, bytes } of map.ranges) {
    for (let at = Math.floor(byte / map.registerBytes); at * map.registerBytes < byte + bytes; at++)
      used.add(at);
  }
  const stripes = [...used].sort((a, b) => a - b);
  const peak = map.pressure.reduce((most, bytes) => Math.max(most, bytes), 1);
  return { ...map, stripes, stripeOf: new Map(stripes.map((register, index) => [register, index])), peak };
}

type Survey = ReturnType<typeof survey>;

interface Camera {
  zoom: number;
  left: number;
  top: number;
}

function geometry(map: Survey, { width, height }: Size, { zoom, left, top }: Camera) {
  const fitted = (width - LEFT - RIGHT) / Math.max(1, map.rows);
  const column = Math.max(fitted, Math.min(WIDEST_COLUMN, fitted * zoom));
  const stripe = Math.min(
    TALLEST_STRIPE,
    (zoom * (height - TOP - AXIS_HEIGHT)) / Math.max(1, map.stripes.length),
  );
  const x = (row: number) => LEFT + row * column - left;
  const y = (place: number) => TOP + place * stripe - top;
  const box = ({ byte, bytes, firstRow, lastRow }: LiveRange) => {
    const place =
      (map.stripeOf.get(Math.floor(byte / map.registerBytes)) ?? 0) +
      (byte % map.registerBytes) / map.registerBytes;
    // From the middle of the instruction that writes it to that of the last reader, which may reuse its place.
    const size = [
      Math.max(2, (lastRow - firstRow) * column - 1),
      Math.max(1, (bytes / map.registerBytes) * stripe - 1),
    ] as const;
    return [x(firstRow + 0.5), y(place), ...size] as const;
  };
  const whole = { width: x(map.rows) + left + RIGHT, height: y(map.stripes.length) + top + AXIS_HEIGHT };
  return { column, stripe, x, y, box, whole };
}

type Geometry = ReturnType<typeof geometry>;

function paintAxes(
  { context, use, width, height }: Painter,
  map: Survey,
  { column, stripe, x, y }: Geometry,
) {
  use("muted");
  context.textAlign = "right";
  context.fillText(String(Math.ceil(map.peak / map.registerBytes)), LEFT - 6, 18);
  context.fillText("live", LEFT - 6, PRESSURE_HEIGHT - 8);
  const labelEvery = Math.ceil(12 / stripe);
  map.stripes.forEach((register, index) => {
    if (index % labelEvery !== 0 || y(index) < TOP || y(index + 0.5) > height - AXIS_HEIGHT) return;
    use("muted");
    context.fillText(`r${register}`, LEFT - 6, y(index + 0.5));
    use("line", 0.6);
    context.fillRect(LEFT, Math.round(y(index)) - 1, width - LEFT - RIGHT, 1);
  });
  context.rect(LEFT, 0, width, height);
  context.clip();

  use("muted", 0.35);
  context.beginPath();
  context.moveTo(x(0), PRESSURE_HEIGHT);
  map.pressure.forEach((bytes, row) => {
    const level = PRESSURE_HEIGHT - (bytes / map.peak) * (PRESSURE_HEIGHT - 16);
    context.lineTo(x(row), level);
    context.lineTo(x(row + 1), level);
  });
  context.lineTo(x(map.rows), PRESSURE_HEIGHT);
  context.fill();

  context.textAlign = "center";
  use("red");
  for (const row of map.spills) context.fillText("▼", x(row + 0.5), 8);
  use("green");
  for (const row of map.fills) context.fillText("▲", x(row + 0.5), PRESSURE_HEIGHT + 4);
  use("muted");
  const step = tickStep(60 / column);
  for (let row = 0; row < map.rows; row += step)
    context.fillText(String(row), x(row + 0.5), height - AXIS_HEIGHT / 2);
}

interface Props {
  map: Survey;
  /** The selected rows. */
  rows: readonly number[];
  stressed: LiveRange | undefined;
  onPoint(range: LiveRange | undefined): void;
  onPick(range: LiveRange | undefined): void;
}

/** Live ranges on the register file, under the pressure. It zooms, and then scrolls beneath its axes. */
export function RegisterChart({ map, rows, stressed, onPoint, onPick }: Props) {
  const shownLine = useStore().shownLine.value;
  const port = useRef<HTMLDivElement>(null);
  const size = useSize(port);
  const [camera, setCamera] = useState<Camera>({ zoom: 1, left: 0, top: 0 });
  const places = geometry(map, size, camera);
  useLayoutEffect(() => port.current?.scrollTo(camera.left, camera.top), [camera.zoom]);

  function zoomBy(factor: number, x = size.width / 2, y = size.height / 2) {
    const isClosest = places.column >= WIDEST_COLUMN && places.stripe >= TALLEST_STRIPE;
    const zoom = clamp(camera.zoom * factor, 1, isClosest ? camera.zoom : Infinity);
    const next = geometry(map, size, { zoom, left: 0, top: 0 });
    const left = next.x((x - places.x(0)) / places.column) - x;
    const top = next.y((y - places.y(0)) / places.stripe) - y;
    setCamera({
      zoom,
      left: clamp(left, 0, next.whole.width - size.width),
      top: clamp(top, 0, next.whole.height - size.height),
    });
  }

  // The outline is no part of the picture, which may have thousands of bars to paint again.
  const paint = useCallback(
    (painter: Painter) => {
      const { context, use, width, height } = painter;
      paintAxes(painter, map, places);
      use("accent", 0.16);
      for (const row of rows)
        context.fillRect(places.x(row), 0, Math.max(2, places.column), height - AXIS_HEIGHT);
      context.beginPath();
      context.rect(LEFT, TOP, width, height - TOP - AXIS_HEIGHT);
      context.clip();
      context.textAlign = "left";
      for (const range of map.ranges) {
        const [left, top, across, down] = places.box(range);
        if (left > width || left + across < LEFT) continue;
        use(
          tintColour(shownLine(range.line)),
          rows.includes(range.firstRow) && range.line !== null ? 0.7 : 0.35,
        );
        context.fillRect(left, top, across, down);
        const start = Math.max(left, LEFT) + 4;
        if (!range.value || down < 10 || start + context.measureText(range.value).width > left + across)
          continue;
        use("ink");
        context.fillText(range.value, start, top + down / 2);
      }
    },
    [map, rows, size, camera, shownLine],
  );

  const rangeAt = (x: number, y: number) =>
    map.ranges.findLast((range) => {
      const [left, top, width, height] = places.box(range);
      return x >= left - 1 && x <= left + width + 1 && y >= top - 1 && y <= top + height + 1;
    });
  const pixels = (sizes: Record<string, number | undefined>) =>
    Object.fromEntries(Object.entries(sizes).map(([name, value]) => [name, `${Math.floor(value ?? 0)}px`]));
  const [left, top, width, height] = stressed ? places.box(stressed) : [];

  return (
    <div class="chart">
      <div
        ref={port}
        class="scroller"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling box must take the focus
        tabIndex={0}
        onScroll={({ currentTarget }) =>
          setCamera({ ...camera, left: currentTarget.scrollLeft, top: currentTarget.scrollTop })
        }
        onWheel={(event) => {
          if (!event.ctrlKey && !event.metaKey) return;
          event.preventDefault();
          zoomBy(Math.exp(-event.deltaY / 300), event.offsetX, event.offsetY);
        }}
      >
        <div class="whole" style={camera.zoom > 1 ? pixels(places.whole) : undefined}>
          <div class="sight" style={pixels({ ...size })}>
            <Canvas
              label="Live ranges on the register file, with the pressure above them"
              paint={paint}
              onPoint={(...point) => onPoint(rangeAt(...point))}
              onPick={(...point) => onPick(rangeAt(...point))}
            />
            {stressed && <div class="outline" style={pixels({ left, top, width, height })} />}
          </div>
        </div>
      </div>
      <div class="zoom">
        <IconButton icon="minus" label="Zoom the registers out" onClick={() => zoomBy(1 / ZOOM_STEP)} />
        <IconButton icon="plus" label="Zoom the registers in" onClick={() => zoomBy(ZOOM_STEP)} />
        <IconButton icon="fit" label="Fit the registers" onClick={() => zoomBy(0)} />
      </div>
    </div>
  );
}
