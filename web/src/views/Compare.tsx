import { useMemo, useState } from "preact/hooks";
import type { Input, Pair, Side } from "../protocol.ts";
import { notable } from "../store/comparer.ts";
import { readFile } from "../store/files.ts";
import { useAsync, useStore } from "../store/hooks.ts";
import { BINARY } from "../store/store.ts";
import { FileButton, Note, plainChoices, Select } from "../ui/controls.tsx";
import { classes, counted, grouped, tint } from "../ui/format.ts";
import { IconButton } from "../ui/Icon.tsx";
import { Popover } from "../ui/Popover.tsx";
import { useViewport, VirtualList } from "../ui/VirtualList.tsx";
import { FigureTables } from "./Figures.tsx";
import { Explanation, Pane, ROW_HEIGHT, Tokens } from "./parts.tsx";
import { Settings, simdChoices } from "./Settings.tsx";

/** In a narrower list, the right side of a pair goes below the left. */
const SIDE_BY_SIDE_WIDTH = 640;

/** Chooses how the right side departs from the left. */
function OtherSide() {
  const store = useStore();
  const other = store.comparer.other.value;
  const targets = store.compiler.catalog.value?.targets.map(({ name }) => name) ?? [];
  const change = (part: Partial<Input>) => {
    const entries = Object.entries({ ...other, ...part });
    store.update({ other: Object.fromEntries(entries.filter(([, value]) => value !== undefined)) });
  };
  /** What the user has chosen stays, but a target that was only suggested does not. */
  function withText(text: string) {
    const { text: _, ...chosen } = store.content.peek().other ?? {};
    return { other: text ? { ...chosen, text } : Object.keys(chosen).length > 0 ? chosen : null };
  }
  async function open(file: File) {
    const opened = await readFile(store, file);
    const text = "text" in opened ? opened.text : (opened.shared.pinned ?? opened.shared.state.input.text);
    if (store.content.peek().other?.text) store.fork(withText(text));
    else store.update(withText(text));
  }
  // A kernel image names its own target.
  const right = store.comparer.comparison.value?.right.code;
  const named = right?.kind === "kernelImage" && right.target;
  return (
    <>
      <Select
        label="Compare with"
        value={named || (other.target ?? "")}
        disabled={!!named}
        choices={[{ value: "", label: "same" }, ...plainChoices(targets)]}
        onChange={(target) => change({ target: target || undefined })}
      />
      <Popover label="Other options">
        <div class="setting">
          <Select
            label="width"
            value={String(other.simd ?? "")}
            choices={simdChoices("same")}
            onChange={(simd) => change({ simd: Number(simd) || undefined })}
          />
        </div>
        <Settings values={other.settings ?? {}} absent="same" onChange={(settings) => change({ settings })} />
      </Popover>
      <Popover label="Other code">
        <p class="hint">Paste a kernel image from any compiler, or any other input.</p>
        <textarea
          aria-label="Code to compare with"
          rows={8}
          value={other.text ?? ""}
          onInput={(event) => store.update(withText(event.currentTarget.value))}
        />
        <FileButton
          label="Open a file to compare with"
          onFile={(file) => store.notices.attempt(() => open(file))}
        />
      </Popover>
    </>
  );
}

const SideOf = ({ side, line }: { side: Side | null; line: number | null }) =>
  useMemo(
    () => (
      <span class={classes("side", side ? tint(line) : "absent")}>
        <span class="gutter">{line}</span>
        {side && <Tokens tokens={side.tokens} />}
      </span>
    ),
    [side, line],
  );

const markOf = ({ left, right, change }: Pair) =>
  change === "same" ? "" : !left ? "+" : !right ? "−" : change === "moved" ? "↕" : "≠";

/** Two compilations side by side, and the figures of every target. */
export function Compare() {
  const store = useStore();
  const viewport = useViewport((width) => (width < SIDE_BY_SIDE_WIDTH ? 2 : 1) * ROW_HEIGHT);
  const [comparison, code, other] = [
    store.comparer.comparison.value,
    store.compiler.code.value,
    store.comparer.other.value,
  ];
  const [{ window }, shownLine] = [viewport, store.shownLine.value];
  const { value } = useAsync(
    (abort) =>
      comparison?.right.code
        ? store.session.ask("pairs", window, abort).then((pairs) => ({ pairs, start: window.start }))
        : null,
    [comparison, window.start, window.count],
  );
  const [pairs, start] = [value?.pairs ?? [], value?.start ?? 0];
  // A pair with no left row is no part of the shared selection, so it is chosen here until that changes.
  const [cursor, setCursor] = useState<{ index: number; during: unknown } | null>(null);
  const chosen = cursor?.during === store.selection.value ? cursor.index : null;
  const related = store.relatedIn(BINARY);
  const selected = useMemo(
    () => (chosen !== null ? [chosen] : related.flatMap((row) => comparison?.pairOfRow[row] ?? [])),
    [related, chosen, comparison],
  );

  const spelt = pairs[(selected[0] ?? -1) - start];
  const differences = comparison ? notable(comparison) : [];
  const right = comparison?.right;
  const refusal =
    right &&
    !right.code &&
    (right.needsClang
      ? "it is OpenCL C. Paste its IR, or its code."
      : right.problems.find(({ level }) => level !== "warning")?.message);

  function pick(index: number | undefined) {
    if (index === undefined) return;
    const row = comparison?.pairOfRow.indexOf(index) ?? -1;
    if (row >= 0) store.pick(BINARY, row);
    setCursor({ index, during: store.selection.value });
  }

  const controls = (
    <>
      <OtherSide />
      <span class="together">
        <span class="hint" role="status">
          {comparison?.right.code && counted(comparison.differences.length, "difference")}
          {!!comparison?.moves.length && `, ${grouped(comparison.moves.length)} moved ↕`}
        </span>
        <IconButton
          icon="previous"
          label="Previous difference"
          onClick={() => pick(differences.findLast((at) => at < (selected[0] ?? 0)) ?? differences.at(-1))}
        />
        <IconButton
          icon="next"
          label="Next difference"
          onClick={() => pick(differences.find((at) => at > (selected[0] ?? -1)) ?? differences[0])}
        />
      </span>
    </>
  );
  const departures = Object.entries(other.settings ?? {}).map(([key, value]) => `${key}=${value}`);
  const heading = (side: typeof code | undefined, ...notes: string[]) => (
    <span class="side">
      {side &&
        [
          side.target,
          side.simd && `SIMD${side.simd}`,
          ...notes,
          counted(side.figures.instructions, "instruction"),
        ]
          .filter(Boolean)
          .join(" · ")}
    </span>
  );

  return (
    <Pane view="compare" controls={controls}>
      <div class="compare">
        <div class={classes("pairs", viewport.rowHeight > ROW_HEIGHT && "stacked")}>
          {refusal && <Note tone="warning">The other side does not compile: {refusal}</Note>}
          <div class="row heading">
            {heading(code)}
            <span class="mark" />
            {heading(right?.code, other.text ? "other code" : "", ...departures)}
          </div>
          <VirtualList
            label="Aligned instructions"
            viewport={viewport}
            total={comparison?.total ?? 0}
            items={pairs}
            start={start}
            active={selected[0] ?? null}
            selected={selected}
            classOf={(pair: Pair) => (pair.change === "same" || pair.change === "moved" ? "" : "differs")}
            onPick={pick}
          >
            {(pair) => (
              <>
                <SideOf side={pair.left} line={shownLine(pair.left?.line ?? null)} />
                <span class={`mark ${pair.change}`}>{markOf(pair)}</span>
                <SideOf side={pair.right} line={other.text ? null : shownLine(pair.right?.line ?? null)} />
              </>
            )}
          </VirtualList>
        </div>
        <FigureTables />
      </div>
      <Explanation>
        {spelt &&
          [spelt.left, spelt.right].map((side) => (
            <p>{side ? <Tokens tokens={side.tokens} /> : "(nothing)"}</p>
          ))}
      </Explanation>
      {!spelt && (
        <p class="pane-foot hint">
          ≠ changed, + or − on one side only, ↕ only moved. Registers that are renumbered consistently are no
          difference.
        </p>
      )}
    </Pane>
  );
}
