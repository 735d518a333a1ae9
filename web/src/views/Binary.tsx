import { useMemo, useState } from "preact/hooks";
import type { Row } from "../protocol.ts";
import { lazy } from "../shell/lazy.tsx";
import { MARKS } from "../store/comparer.ts";
import { useAnswer, useStore } from "../store/hooks.ts";
import { BINARY } from "../store/store.ts";
import { Checkbox } from "../ui/controls.tsx";
import { classes, heatStyle, hex } from "../ui/format.ts";
import { VirtualList } from "../ui/VirtualList.tsx";
import { Pane, ROW_HEIGHT, splitComment, Tokens, useListing } from "./parts.tsx";

const Inspector = lazy(async () => (await import("./tools.ts")).Inspector);

const TWO_LINE_HEIGHT = 34;
/** In a narrower listing, the bytes stand above their instruction. */
const ONE_LINE_WIDTH = 720;

const inWords = (bytes: string | null) => bytes?.match(/.{1,8}/g)?.join(" ");

/** A narrower bar of heat would look like a stray line. */
const visible = (heat: number | undefined) => (heat !== undefined && heat >= 0.1 ? heat : undefined);

interface Mark {
  sign?: string;
  title?: string;
  kind?: string;
}

/** Drawn again only for a new row or mark, however often the selection moves. */
const Line = ({ row, heat, sign, title, kind }: Mark & { row: Row; heat: number | undefined }) =>
  useMemo(() => {
    const { instruction, comment } = splitComment(row.tokens);
    return (
      <>
        <span
          class={classes("gutter", heat !== undefined && "heat")}
          style={heat === undefined ? undefined : heatStyle(heat)}
        >
          {hex(row.offset ?? 0, 4)}{" "}
        </span>
        <span class={classes("mark", kind)} title={title}>
          {sign}
        </span>
        <code class="bytes">{`${inWords(row.bytes)} `}</code>
        <Tokens tokens={instruction} />
        <span class="aside" title={comment}>
          {" "}
          {row.name !== comment && <span class="name">{row.name} </span>}
          {comment}
        </span>
        {row.label !== null && <span class="label"> {row.label}</span>}
      </>
    );
  }, [row, heat, sign, title, kind]);

/** Offsets, bytes and assembly, and the bits of the chosen instruction. */
export function Binary() {
  const store = useStore();
  const [asMesa, setAsMesa] = useState(false);
  const { list, error } = useListing(
    BINARY,
    (width) => (width < ONE_LINE_WIDTH ? TWO_LINE_HEIGHT : ROW_HEIGHT),
    asMesa ? "mesa" : null,
  );
  const inspected = store.inspecting.value ? store.binaryRow.value : null;
  const [marks, breakpoints, step] = [
    store.comparer.marks.value,
    store.runner.breakpoints.value,
    store.runner.step.value,
  ];

  const heat = store.runner.heat.value;

  const waits = useAnswer("instruction", inspected === null ? undefined : { row: inspected, edits: [] }).value
    ?.waits;
  const waitFor = (row: number) =>
    inspected === null ? undefined : waits?.find(({ rows }) => rows.includes(row));

  function markOf({ index, faults }: Row): Mark | undefined {
    if (step?.row === index) return { sign: "▶", title: "The thread is here", kind: "moved" };
    if (breakpoints.includes(index)) return { sign: "●", title: "Breakpoint", kind: "fault" };
    if (faults.length > 0) return { sign: "!", title: faults.join(" "), kind: "fault" };
    const wait = waitFor(index);
    if (wait)
      return { sign: "↰", title: `The picked instruction waits for this, by ${wait.text}`, kind: "moved" };
    const sign = marks.get(index);
    return sign && { sign, title: MARKS[sign], kind: "changed" };
  }

  return (
    <Pane
      view="binary"
      error={error}
      controls={
        <>
          {inspected === null && (
            <span class="hint invitation">Pick an instruction to see and change its bits.</span>
          )}
          <span class="invitation">
            <Checkbox label="Mesa's syntax" checked={asMesa} onChange={setAsMesa} />
          </span>
        </>
      }
    >
      <div class="binary">
        <VirtualList
          {...list}
          label="Machine code"
          classOf={(row) => classes(list.classOf(row), waitFor(row.index) && "awaited")}
          onPick={(row) => {
            list.onPick(row);
            store.inspecting.value = true;
          }}
        >
          {(row) => <Line row={row} heat={visible(heat[row.index])} {...markOf(row)} />}
        </VirtualList>
        {inspected !== null && (
          <Inspector key={`${inspected} ${store.compiler.code.value?.hash}`} row={inspected} />
        )}
      </div>
    </Pane>
  );
}
