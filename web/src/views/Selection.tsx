import { useMemo } from "preact/hooks";
import type { Change, Row } from "../protocol.ts";
import { useStore } from "../store/hooks.ts";
import { SELECTED } from "../store/store.ts";
import { Select } from "../ui/controls.tsx";
import { classes, counted } from "../ui/format.ts";
import { IconButton } from "../ui/Icon.tsx";
import { Terms } from "../ui/Terms.tsx";
import { VirtualList } from "../ui/VirtualList.tsx";
import { Explanation, Pane, splitComment, Tokens, useListing, useRow } from "./parts.tsx";

const CHANGE_MARKS: Record<Change, string> = { same: "", added: "+", changed: "~", moved: "↕" };

function Stages() {
  const store = useStore();
  const stages = store.compiler.code.value?.stages ?? [];
  const at = stages.findIndex(({ id }) => id === store.stage.value);
  const milliseconds = stages[at]?.milliseconds;
  const go = (id: string | undefined) => {
    if (id) store.wantedStage.value = id;
  };
  return (
    <>
      <IconButton
        icon="previous"
        label="Previous stage"
        disabled={at <= 0}
        onClick={() => go(stages[at - 1]?.id)}
      />
      <Select
        bare
        label="Stage"
        value={store.stage.value}
        choices={stages.map(({ id, title }) => ({ value: id, label: title }))}
        onChange={go}
      />
      <IconButton
        icon="next"
        label="Next stage"
        disabled={at + 1 >= stages.length}
        onClick={() => go(stages[at + 1]?.id)}
      />
      {milliseconds != null && (
        <span class="hint timing" title="The time that this pass took here">
          {milliseconds < 0.1 ? "under 0.1" : milliseconds.toFixed(1)} ms
        </span>
      )}
    </>
  );
}

interface LineProps {
  row: Row;
  /** Its line in the editor, where the row before has another. */
  line: number | null;
  marksChanges: boolean;
}

/** Drawn again only for a new row, however often the selection moves. */
const Line = ({ row, line, marksChanges }: LineProps) =>
  useMemo(() => {
    const { instruction, comment } = splitComment(row.tokens);
    return (
      <>
        <span class="gutter">{line}</span>
        {marksChanges ? (
          <span class={`mark ${row.change}`} title={row.change}>
            {CHANGE_MARKS[row.change]}
          </span>
        ) : (
          <span class="mark reason" title={row.notable ? row.why.join(" ") : undefined}>
            {row.notable && "◆"}
          </span>
        )}
        <Tokens tokens={instruction} />
        <span class="aside">{row.name ?? comment}</span>
        {row.label !== null && <span class="label">{row.label}</span>}
      </>
    );
  }, [row, line, marksChanges]);

/** The rows of one stage, grouped by the source line that they came of. */
export function Selection() {
  const store = useStore();
  const [stage, shownLine, stages] = [
    store.stage.value,
    store.shownLine.value,
    store.compiler.code.value?.stages,
  ];

  const { list, error, removed } = useListing(stage);
  const explained = useRow(
    stage,
    store.selection.value && "row" in store.selection.value ? list.active : null,
  );
  // The first stage has none before it, and selection rewrites every row.
  const marksChanges = stage !== SELECTED && stage !== stages?.[0]?.id && list.total > 0;
  const startingLine = ({ index, line }: Row) =>
    shownLine(line) === shownLine(list.items[index - list.start - 1]?.line ?? null) ? null : shownLine(line);
  const edit = async () =>
    store.replaceText(await store.session.ask("stage_text", stage), { origin: "made" });

  return (
    <Pane view="selection" error={error} controls={<Stages />}>
      <VirtualList
        {...list}
        label="Instructions"
        classOf={(row: Row) => classes(list.classOf(row), startingLine(row) !== null && "group-start")}
      >
        {(row) => <Line row={row} line={startingLine(row)} marksChanges={marksChanges} />}
      </VirtualList>
      <Explanation>
        {explained && (
          <>
            <p>
              <Tokens tokens={explained.tokens} />
            </p>
            <p>
              <Terms>{explained.why.join(" ")}</Terms>{" "}
              <span class="hint">{explained.locations.join(", inlined at ")}</span>
            </p>
          </>
        )}
      </Explanation>
      <div class="pane-foot">
        <span class="hint">
          {marksChanges
            ? `+ added, ~ changed, ↕ moved, and ${counted(removed, "row")} removed`
            : !explained && "Pick an instruction for its reason. ◆ marks one worth reading."}
        </span>
        {stages?.find(({ id }) => id === stage)?.machine === false && (
          <button
            type="button"
            disabled={store.stale.value}
            title="Open this stage's IR in the editor"
            onClick={() => store.notices.attempt(edit)}
          >
            Edit from here
          </button>
        )}
      </div>
    </Pane>
  );
}
