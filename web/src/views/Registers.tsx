import { useCallback, useMemo, useRef, useState } from "preact/hooks";
import type { LiveRange, RegisterMap } from "../protocol.ts";
import { useAnswer, useStore } from "../store/hooks.ts";
import { BINARY } from "../store/store.ts";
import { Canvas, type Painter, tickStep } from "../ui/Canvas.tsx";
import { counted, tint, tintColour } from "../ui/format.ts";
import { type Size, useSize } from "../ui/size.ts";
import { useViewport, VirtualList } from "../ui/VirtualList.tsx";
import { Explanation, Pane, ROW_HEIGHT } from "./parts.tsx";

const LEFT = 40;
const RIGHT = 10;
const PRESSURE_HEIGHT = 52;
const TOP = PRESSURE_HEIGHT + 10;
const AXIS_HEIGHT = 18;

/** The map, with what its picture needs: the registers that are ever used, which alone get a stripe. */
function survey(map: RegisterMap) {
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

function geometry(map: Survey, { width, height }: Size) {
  const column = (width - LEFT - RIGHT) / Math.max(1, map.rows);
  const stripe = Math.min(22, (height - TOP - AXIS_HEIGHT) / Math.max(1, map.stripes.length));
  const x = (row: number) => LEFT + row * column;
  const box = ({ byte, bytes, firstRow, lastRow }: LiveRange) => {
    const place =
      (map.stripeOf.get(Math.floor(byte / map.registerBytes)) ?? 0) +
      (byte % map.registerBytes) / map.registerBytes;
    // From the middle of the instruction that writes it to that of the last reader, which may reuse its place.
    const size = [
      Math.max(2, (lastRow - firstRow) * column - 1),
      Math.max(1, (bytes / map.registerBytes) * stripe - 1),
    ] as const;
    return [x(firstRow + 0.5), TOP + place * stripe, ...size] as const;
  };
  return { column, stripe, x, box };
}

function paintMap(painter: Painter, map: Survey, rows: readonly number[]) {
  const { context, use, width, height } = painter;
  const { column, stripe, x, box } = geometry(map, painter);

  use("accent", 0.16);
  for (const row of rows) context.fillRect(x(row), 0, Math.max(2, column), height - AXIS_HEIGHT);

  use("muted", 0.35);
  context.beginPath();
  context.moveTo(LEFT, PRESSURE_HEIGHT);
  map.pressure.forEach((bytes, row) => {
    const y = PRESSURE_HEIGHT - (bytes / map.peak) * (PRESSURE_HEIGHT - 16);
    context.lineTo(x(row), y);
    context.lineTo(x(row + 1), y);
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

  context.textAlign = "right";
  context.fillText(String(Math.ceil(map.peak / map.registerBytes)), LEFT - 6, 18);
  context.fillText("live", LEFT - 6, PRESSURE_HEIGHT - 8);
  const labelEvery = Math.ceil(12 / stripe);
  map.stripes.forEach((register, index) => {
    if (index % labelEvery !== 0) return;
    use("muted");
    context.fillText(`r${register}`, LEFT - 6, TOP + (index + 0.5) * stripe);
    use("line", 0.6);
    context.fillRect(LEFT, Math.round(TOP + index * stripe) - 1, width - LEFT - RIGHT, 1);
  });

  for (const range of map.ranges) {
    use(tintColour(range.line), rows.includes(range.firstRow) && range.line !== null ? 1 : 0.5);
    context.fillRect(...box(range));
  }
}

const describe = ({ name, bytes, firstRow, lastRow, line }: LiveRange) =>
  `${name}: ${counted(bytes, "byte")}, live from instruction ${firstRow} to ${lastRow}${line === null ? "" : `, from line ${line}`}.`;

/** Live ranges on the register file, over the program. The list is its text form. */
export function Registers() {
  const store = useStore();
  const { value, error } = useAnswer("registers", null);
  const map = useMemo(() => value && survey(value), [value]);
  const viewport = useViewport(ROW_HEIGHT);
  const [pointed, setPointed] = useState<LiveRange>();
  const [picked, setPicked] = useState<number | null>(null);
  const rows = store.relatedIn(BINARY);
  const ranges = map?.ranges;
  const selected = useMemo(
    () => ranges?.flatMap(({ firstRow }, index) => (rows.includes(firstRow) ? index : [])) ?? [],
    [ranges, rows],
  );
  const active = picked !== null && selected.includes(picked) ? picked : (selected[0] ?? null);
  const stressed = pointed && ranges?.includes(pointed) ? pointed : ranges?.[active ?? -1];

  const chart = useRef<HTMLDivElement>(null);
  const size = useSize(chart);
  const box = map && geometry(map, size).box;
  // The outline is no part of the picture, which may have thousands of bars to paint again.
  const paint = useCallback((painter: Painter) => map && paintMap(painter, map, rows), [map, rows]);
  const [left, top, width, height] = (stressed && box?.(stressed)) ?? [];
  const outline = stressed && {
    left: `${left}px`,
    top: `${top}px`,
    width: `${width}px`,
    height: `${height}px`,
  };

  function rangeAt(x: number, y: number) {
    return ranges?.findLast((range) => {
      const [left = 0, top = 0, width = 0, height = 0] = box?.(range) ?? [];
      return x >= left - 1 && x <= left + width + 1 && y >= top - 1 && y <= top + height + 1;
    });
  }

  function pick(range: LiveRange | undefined) {
    if (!range || !ranges) return;
    setPicked(ranges.indexOf(range));
    setPointed(undefined);
    store.pick(BINARY, range.firstRow);
  }

  const { start, count } = viewport.window;
  const summary = map && (
    <span class="hint">
      At most {Math.ceil(map.peak / map.registerBytes)} of {map.registers} registers live ·{" "}
      {counted(map.spills.length, "spill")} ▼ · {counted(map.fills.length, "fill")} ▲
    </span>
  );
  return (
    <Pane view="registers" error={error} controls={summary}>
      <div class="register-map">
        <div class="chart" ref={chart}>
          <Canvas
            label="Live ranges on the register file, with the pressure above them"
            paint={paint}
            onPoint={(...point) => setPointed(rangeAt(...point))}
            onPick={(...point) => pick(rangeAt(...point))}
          />
          {outline && <div class="outline" style={outline} />}
        </div>
        <VirtualList
          label="Live ranges"
          viewport={viewport}
          total={ranges?.length ?? 0}
          items={ranges?.slice(start, start + count) ?? []}
          start={Math.min(start, ranges?.length ?? 0)}
          active={active}
          selected={selected}
          classOf={(range: LiveRange) => tint(range.line)}
          onPick={(index) => pick(ranges?.[index])}
          onHover={(range) => setPointed(range ?? undefined)}
        >
          {({ name, firstRow, lastRow }) => (
            <>
              <code>{name}</code>
              <span class="extent">
                {firstRow} to {lastRow}
              </span>
            </>
          )}
        </VirtualList>
      </div>
      <Explanation>
        {stressed ? (
          <p>{describe(stressed)}</p>
        ) : (
          <p class="hint">
            Instructions run from left to right. Each bar is a value, in the bytes that hold it.
          </p>
        )}
      </Explanation>
    </Pane>
  );
}
