import { useMemo, useState } from "preact/hooks";
import type { Change, Row } from "../protocol.ts";
import { useStore } from "../store/hooks.ts";
import { SELECTED } from "../store/store.ts";
import { Select } from "../ui/controls.tsx";
import { classes, counted } from "../ui/format.ts";
import { IconButton } from "../ui/Icon.tsx";
import { VirtualList } from "../ui/VirtualList.tsx";
import { Explanation, Pane, splitComment, Tokens, useListing } from "./parts.tsx";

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
    <div class="pane-bar">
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
      <span class="hint">{stages.length > 1 && `${at + 1} of ${stages.length}`}</span>
      {milliseconds != null && (
        <span class="hint timing" title="The time that this pass took here, with its checks">
          {milliseconds < 0.1 ? "under 0.1" : milliseconds.toFixed(1)} ms
        </span>
      )}
    </div>
  );
}

/** Drawn again only for a new row, however often the selection moves. */
const Line = ({ row, marksChanges }: { row: Row; marksChanges: boolean }) =>
  useMemo(() => {
    const { instruction, comment } = splitComment(row.tokens);
    return (
      <>
        <span class="gutter" title={row.source ?? undefined}>
          {row.source !== null && row.line}
        </span>
        {marksChanges && (
          <span class={`mark ${row.change}`} title={row.change}>
            {CHANGE_MARKS[row.change]}
          </span>
        )}
        <Tokens tokens={instruction} />
        <code class="source"> {row.source}</code>
        <span class="aside">{row.why.join(" ") || comment || null}</span>
        {row.label !== null && <span class="label">{row.label}</span>}
      </>
    );
  }, [row, marksChanges]);

const Why = ({ row }: { row: Row }) => (
  <>
    <p>{row.why.join(" ")}</p>
    <p>
      <Tokens tokens={row.tokens} />
    </p>
  </>
);

/** The rows of one stage, grouped by the source line that they came of. */
export function Selection() {
  const store = useStore();
  const stage = store.stage.value;

  const { list, error, removed } = useListing(stage);
  const [hovered, setHovered] = useState<number>();
  const explained = list.items.find(({ index }) => index === (hovered ?? list.active));
  // The first stage has none before it, and selection rewrites every row.
  const marksChanges =
    stage !== SELECTED && stage !== store.compiler.code.value?.stages[0]?.id && list.total > 0;

  return (
    <Pane view="selection" error={error}>
      <Stages />
      <VirtualList
        {...list}
        label="Instructions"
        classOf={(row: Row) => classes(list.classOf(row), row.source !== null && "group-start")}
        onHover={(row) => setHovered(row?.index)}
        onPick={(row) => {
          setHovered(undefined);
          list.onPick(row);
        }}
      >
        {(row) => <Line row={row} marksChanges={marksChanges} />}
      </VirtualList>
      <Explanation>
        {explained ? (
          <Why row={explained} />
        ) : (
          <p class="hint">Pick an instruction to see why it is there.</p>
        )}
        {!explained && marksChanges && (
          <p class="hint">
            Against the stage before: + added, ~ changed, ↕ moved, and {counted(removed, "row")} removed.
          </p>
        )}
      </Explanation>
    </Pane>
  );
}
