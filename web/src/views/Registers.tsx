import { useMemo, useState } from "preact/hooks";
import type { LiveRange } from "../protocol.ts";
import { useAnswer, useStore } from "../store/hooks.ts";
import { BINARY } from "../store/store.ts";
import { counted, tint } from "../ui/format.ts";
import { useViewport, VirtualList } from "../ui/VirtualList.tsx";
import { Pane, ROW_HEIGHT } from "./parts.tsx";
import { RegisterChart, survey } from "./RegisterChart.tsx";

const describe = ({ name, value, bytes, firstRow, lastRow }: LiveRange, line: number | null) =>
  `${name}${value ? `, ${value}` : ""}: ${counted(bytes, "byte")}, live from instruction ${firstRow} to ${lastRow}${line === null ? "" : `, from line ${line}`}.`;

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

  const shownLine = store.shownLine.value;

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
        {map && (
          <RegisterChart map={map} rows={rows} stressed={stressed} onPoint={setPointed} onPick={pick} />
        )}
        <VirtualList
          label="Live ranges"
          viewport={viewport}
          total={ranges?.length ?? 0}
          items={ranges?.slice(start, start + count) ?? []}
          start={Math.min(start, ranges?.length ?? 0)}
          active={active}
          selected={selected}
          classOf={(range: LiveRange) => tint(shownLine(range.line))}
          onPick={(index) => pick(ranges?.[index])}
          onHover={(range) => setPointed(range ?? undefined)}
        >
          {({ name, value, firstRow, lastRow }) => (
            <>
              <code>
                {value ? (
                  <>
                    <b>{value}</b> {name}
                  </>
                ) : (
                  name
                )}
              </code>
              <span class="extent">
                {firstRow} to {lastRow}
              </span>
            </>
          )}
        </VirtualList>
      </div>
      <p class="pane-foot hint">
        {stressed
          ? describe(stressed, shownLine(stressed.line))
          : "Instructions run from left to right. Each bar is a value, in the bytes that hold it."}
      </p>
    </Pane>
  );
}
