import { useMemo, useState } from "preact/hooks";
import type { EdgeKind, Graph } from "../protocol.ts";
import { useAnswer, useStore } from "../store/hooks.ts";
import { counted, grouped } from "../ui/format.ts";
import { Terms } from "../ui/Terms.tsx";
import { BlockPicker, useBlock } from "./Blocks.tsx";
import { DependencyGraph, describeEdge } from "./DependencyGraph.tsx";
import { Explanation, Pane } from "./parts.tsx";

const EDGE_MEANINGS: Record<EdgeKind | "critical", string> = {
  true: "The later instruction reads what the earlier one wrote.",
  anti: "The later instruction overwrites what the earlier one reads.",
  output: "Both instructions write the same bytes.",
  memory: "Both may touch the same memory, and one of them writes it.",
  barrier: "Nothing may move across one of the two.",
  critical: "The longest chain of instructions. Its cycles are the model's estimate.",
};
const EDGE_KINDS: EdgeKind[] = ["true", "anti", "output", "memory", "barrier"];
const MOST_EDGES_LISTED = 40;

function Legend({ graph }: { graph: Graph }) {
  const kinds = EDGE_KINDS.filter((kind) => graph.edges.some((edge) => edge.kind === kind && !edge.implied));
  return (
    <p class="legend">
      {[...kinds, "critical" as const].map((kind) => (
        <span key={kind} title={EDGE_MEANINGS[kind]}>
          <svg width="18" height="6" aria-hidden="true">
            <path class={`edge ${kind}`} d="M0 3h18" />
          </svg>
          {kind === "critical" ? (
            <Terms>{`critical path: about ${counted(graph.criticalCycles, "cycle")}`}</Terms>
          ) : (
            kind
          )}
        </span>
      ))}
    </p>
  );
}

/** The edges of one node, as text. */
function Neighbours({ graph, stage, row }: { graph: Graph; stage: string; row: number }) {
  const store = useStore();
  const nodeAt = (wanted: number) => graph.nodes.find((node) => node.row === wanted);
  const edges = graph.edges.filter(({ from, to }) => from === row || to === row);
  return (
    <>
      {edges.length === 0 && <p class="hint">No other instruction on show is tied to this one.</p>}
      {edges.slice(0, MOST_EDGES_LISTED).map((edge) => {
        const other = edge.from === row ? edge.to : edge.from;
        return (
          <p>
            {edge.from === row ? "Before " : "After "}
            <button type="button" class="chip" onClick={() => store.pick(stage, other)}>
              {nodeAt(other)?.text}
            </button>{" "}
            {describeEdge(edge)}
          </p>
        );
      })}
      {edges.length > MOST_EDGES_LISTED && <p class="hint">And {edges.length - MOST_EDGES_LISTED} more.</p>}
    </>
  );
}

/** Enter selects the next row whose text matches. */
function Find({ stage }: { stage: string }) {
  const store = useStore();
  const [text, setText] = useState("");
  const matches = useAnswer("find", text.trim() ? { stage, text: text.trim() } : undefined).value;
  const at = matches?.indexOf(store.pickedIn(stage) ?? -1) ?? -1;
  const next = (by: number) => {
    const row = matches?.at((at + by) % matches.length);
    if (row !== undefined) store.pick(stage, row);
  };
  return (
    <>
      <span class="hint" role="status">
        {matches && `${at + 1}/${matches.length}`}
      </span>
      <input
        type="search"
        aria-label="Find an instruction"
        placeholder="Find"
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && next(event.shiftKey ? -1 : 1)}
      />
    </>
  );
}

/** One block's dependency graph. */
export function Schedule() {
  const store = useStore();
  const place = useBlock();
  const { stage, block } = place;
  const subject = `${stage} ${block}`;
  const [opened, setOpened] = useState({ place: place.flow, subject, rows: [] as number[], all: false });
  const { rows, all } =
    opened.place === place.flow && opened.subject === subject ? opened : { rows: [], all: false };
  const open = (more: Partial<typeof opened>) =>
    setOpened({ place: place.flow, subject, rows, all, ...more });

  const chosen = store.pickedIn(stage) ?? store.relatedIn(stage)[0];
  const picked = (store.selection.value && "row" in store.selection.value ? chosen : null) ?? null;
  // A selection that a large block's summary leaves out is brought into the picture.
  const [needed, setNeeded] = useState<number[]>([]);
  const request = block === undefined ? undefined : { stage, block, expanded: [...rows, ...needed], all };
  const { value: graph, error } = useAnswer("graph", request);
  const shown = graph?.nodes.some(({ row }) => row === chosen);
  const implied = useMemo(() => graph?.edges.filter((edge) => edge.implied).length ?? 0, [graph]);
  if (graph?.hidden && chosen !== undefined && !shown && needed[0] !== chosen) setNeeded([chosen]);

  return (
    <Pane
      view="schedule"
      error={place.error ?? error}
      controls={
        <>
          <BlockPicker {...place} />
          <Find stage={stage} />
        </>
      }
    >
      {graph ? (
        <DependencyGraph
          graph={graph}
          stage={stage}
          subject={subject}
          onExpand={(row) => open({ rows: [...rows, row] })}
        />
      ) : (
        <div class="diagram" />
      )}
      <Explanation>
        {graph && shown && picked !== null && <Neighbours graph={graph} stage={stage} row={picked} />}
      </Explanation>
      {graph && (
        <div class="pane-foot">
          <div class="hint">
            <Legend graph={graph} />
            {graph.hidden > 0 && `${grouped(graph.hidden)} hidden behind +. `}
            {implied > 0 && (
              <span title="A picked node shows all of its own.">
                {counted(implied, "edge")} that others imply {implied === 1 ? "is" : "are"} left out.
              </span>
            )}
          </div>
          {(graph.hidden > 0 || all) && (
            <button type="button" onClick={() => open({ rows: [], all: !all })}>
              {all ? "Critical path" : "Show all"}
            </button>
          )}
        </div>
      )}
    </Pane>
  );
}
