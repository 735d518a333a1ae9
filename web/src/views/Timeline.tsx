import { useMemo, useState } from "preact/hooks";
import type { TimelineRow } from "../protocol.ts";
import { useAnswer, useStore } from "../store/hooks.ts";
import { Canvas, type Painter, tickStep } from "../ui/Canvas.tsx";
import { Segments } from "../ui/controls.tsx";
import { counted } from "../ui/format.ts";
import { useViewport, VirtualList } from "../ui/VirtualList.tsx";
import { BlockPicker, useBlock } from "./Blocks.tsx";
import { Pane, ROW_HEIGHT } from "./parts.tsx";

const AXIS_HEIGHT = 20;
const CYCLE_WIDTH = 9;
const SCALES = [
  { value: "fit", label: "Fit" },
  { value: "cycles", label: "Every cycle" },
] as const;

const stallOf = ({ stall, waitsFor }: TimelineRow) =>
  stall > 0 && waitsFor ? `${counted(stall, "cycle")}: ${waitsFor.reason}` : "";

const describe = (row: TimelineRow) =>
  [
    `Issues in cycle ${row.issue}, done in cycle ${row.done}`,
    row.pipe && `in the ${row.pipe} pipe`,
    row.token !== null && `takes the token $${row.token}`,
    row.tokensInFlight.length > 0 &&
      `tokens in flight: ${row.tokensInFlight.map((token) => `$${token}`).join(", ")}`,
    row.critical && "on the critical path",
    stallOf(row) && `stalled for ${stallOf(row)}`,
  ]
    .filter(Boolean)
    .join("; ");

/** Rows with their distance from the top of the list. `origin` is the cycle to start at, or null to fit all. */
function paintCycles(
  { context, use, width, height }: Painter,
  rows: [TimelineRow, number][],
  origin: number | null,
) {
  if (rows.length === 0) return;
  const first = origin ?? Math.min(...rows.map(([row]) => row.issue - row.stall));
  const last = Math.max(...rows.map(([row]) => row.done));
  const scale =
    origin === null ? Math.min(2 * CYCLE_WIDTH, (width - 16) / Math.max(1, last - first)) : CYCLE_WIDTH;
  const x = (cycle: number) => Math.round(8 + (cycle - first) * scale);
  const step = tickStep(56 / scale);
  const gridStep = scale >= 5 ? 1 : step;
  for (let cycle = Math.ceil(first / gridStep) * gridStep; x(cycle) < width; cycle += gridStep) {
    const major = cycle % step === 0;
    use("line", major ? 1 : 0.5);
    context.fillRect(x(cycle), major ? 4 : AXIS_HEIGHT, 1, height);
    use("muted");
    const [label, left] = [String(cycle), x(cycle) + 4];
    if (major && left + context.measureText(label).width < width)
      context.fillText(label, left, AXIS_HEIGHT / 2);
  }

  context.rect(0, AXIS_HEIGHT, width, height);
  context.clip();
  for (const [row, top] of rows) {
    const middle = AXIS_HEIGHT + top + ROW_HEIGHT / 2;
    const bar = (from: number, to: number, thickness: number) =>
      to > from && context.fillRect(x(from), middle - thickness / 2, Math.max(2, x(to) - x(from)), thickness);
    use("red");
    bar(row.issue - row.stall, row.issue, 2);
    use(row.critical ? "orange" : "blue", 0.3);
    bar(row.issued, row.done, 8);
    use(row.critical ? "orange" : "blue");
    bar(row.issue, row.issued, 14);
    if (row.pipe === null) continue;
    const label = row.token === null ? row.pipe : `${row.pipe} $${row.token}`;
    const room = context.measureText(label).width + 6;
    use("muted");
    // It stands where no bar is, or else in the pale one.
    const places = [x(row.done) + 6, x(row.issue - row.stall) - room, x(row.issued) + 6];
    context.fillText(label, places.find((left) => left >= 0 && left + room < width) ?? 0, middle);
  }
}

/** A row for each instruction of a block, and a column for each cycle. The list is its text form. */
export function Timeline() {
  const store = useStore();
  const place = useBlock();
  const { stage, block, flow } = place;
  const viewport = useViewport(ROW_HEIGHT);
  const [scrollTop, setScrollTop] = useState(0);
  const [scale, setScale] = useState<"fit" | "cycles">("fit");
  const { value: timeline, error } = useAnswer(
    "timeline",
    block === undefined ? undefined : { stage, block, ...viewport.window },
  );

  const firstRow = flow?.blocks[block ?? 0]?.firstRow ?? 0;
  const [rows, total] = [timeline?.rows ?? [], timeline?.total ?? 0];
  const related = store.relatedIn(stage);
  const selected = useMemo(
    () => related.map((row) => row - firstRow).filter((index) => index >= 0 && index < total),
    [related, firstRow, total],
  );
  const chosen = rows.find(({ row }) => row === (store.pickedIn(stage) ?? related[0]));
  const inSight = rows
    .map((row): [TimelineRow, number] => [row, (row.row - firstRow) * ROW_HEIGHT - scrollTop])
    .filter(([, top]) => top > -ROW_HEIGHT && top < viewport.height);
  const anchor = inSight.find(([row]) => row === chosen) ?? inSight[0];
  const origin = scale === "cycles" && anchor ? Math.max(0, anchor[0].issue - 20) : null;
  const waitsFor = chosen?.stall ? chosen.waitsFor : null;

  const controls = (
    <>
      <BlockPicker {...place} />
      <Segments<typeof scale> label="Scale" value={scale} choices={SCALES} onChange={setScale} />
      <span class="hint">
        {counted(timeline?.cycles ?? 0, "cycle")} for one thread, by the model's estimate
      </span>
    </>
  );
  return (
    <Pane view="timeline" error={place.error ?? error} controls={controls}>
      <div class="timeline" onScrollCapture={() => setScrollTop(viewport.ref.current?.scrollTop ?? 0)}>
        <div class="row heading">
          <span class="gutter">cycle</span>
          <span class="text">instruction</span>
          <span class="stall">stall</span>
        </div>
        <VirtualList
          label="Instructions in time"
          viewport={viewport}
          total={total}
          items={rows}
          start={Math.max(0, (rows[0]?.row ?? 0) - firstRow)}
          active={chosen ? chosen.row - firstRow : null}
          selected={selected}
          onPick={(index) => store.pick(stage, firstRow + index)}
        >
          {(row: TimelineRow) => (
            <>
              <span class="gutter">{row.issue}</span>
              <code class={row.critical ? "text critical" : "text"} title={row.text}>
                {row.name && <span class="name">{row.name} </span>}
                {row.text}
              </code>
              <span class="stall" title={stallOf(row)}>
                {stallOf(row)}
              </span>
            </>
          )}
        </VirtualList>
        <Canvas
          label="The cycles in which each instruction waits, issues and is in flight"
          paint={(painter) => paintCycles(painter, inSight, origin)}
        />
      </div>
      <p class="pane-foot">
        {chosen ? (
          <span>
            <code>{chosen.text}</code> {describe(chosen)}.{" "}
            {waitsFor && (
              <button type="button" class="chip" onClick={() => store.pick(stage, waitsFor.row)}>
                Go to the cause
              </button>
            )}
          </span>
        ) : (
          <span class="hint">
            A thin line is a stall, a tall bar the issue, and a pale bar the time in flight. The critical path
            is in bold.
          </span>
        )}
      </p>
    </Pane>
  );
}
