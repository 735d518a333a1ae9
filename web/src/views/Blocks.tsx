import type { FlowGraph } from "../protocol.ts";
import { useAnswer, useStore } from "../store/hooks.ts";
import { BINARY, SELECTED } from "../store/store.ts";
import { Select } from "../ui/controls.tsx";
import { Box, Diagram } from "../ui/Diagram.tsx";
import { clamp, classes, counted } from "../ui/format.ts";
import { Popover } from "../ui/Popover.tsx";

/** The block that the graph and the timeline draw, once the flow graph of their stage has come. */
export function useBlock() {
  const store = useStore();
  const stage = store.graphStage.value;
  const { value: flow, error } = useAnswer("flow", { stage });
  const wanted = store.block.value;
  const block = wanted !== null && flow?.blocks[wanted] ? wanted : flow?.main;
  return { stage, flow, error, block: block !== undefined && flow?.blocks[block] ? block : undefined };
}

function ControlFlow({ flow, block }: { flow: FlowGraph; block: number }) {
  const store = useStore();
  const pick = (index: number) => {
    store.block.value = clamp(index, 0, flow.blocks.length - 1);
  };
  const { rect } = flow.blocks[block] ?? {};
  return (
    <Diagram
      {...flow}
      label="Control-flow graph"
      subject={flow}
      boxes={flow.blocks}
      start={rect}
      focus={rect}
      onStep={(by) => pick(block + by)}
    >
      {({ inSight, arrow }) => {
        const crossesSight = (from: number, to: number) => {
          const [a = 0, b = 0] = [from, to].map((end) => flow.blocks[end]?.rect.y);
          return inSight({
            x: 0,
            width: flow.width,
            y: Math.min(a, b),
            height: Math.abs(a - b) + (rect?.height ?? 0),
          });
        };
        return (
          <>
            {flow.edges.map(
              ({ from, to, back, path }) =>
                crossesSight(from, to) && (
                  <path class={classes("edge", back && "anti")} d={path} marker-end={arrow} />
                ),
            )}
            {flow.blocks.map(
              ({ label, rows, cycles, rect }, index) =>
                inSight(rect) && (
                  <Box
                    class="node"
                    rect={rect}
                    text={`${label} · ${rows}`}
                    title={`${label}: ${counted(rows, "instruction")}, about ${counted(cycles, "cycle")}`}
                    selected={index === block}
                    onPick={() => pick(index)}
                  />
                ),
            )}
          </>
        );
      }}
    </Diagram>
  );
}

const ALLOCATION = [
  { value: SELECTED, label: "Before allocation" },
  { value: BINARY, label: "After allocation" },
];

/** Chooses the block, from the control-flow graph, and the stage. */
export function BlockPicker({ stage, flow, block }: ReturnType<typeof useBlock>) {
  const store = useStore();
  if (!flow || block === undefined) return null;
  return (
    <>
      <Popover label={`Block ${flow.blocks[block]?.label}`}>
        <p class="hint">Pick a block. Each shows how many instructions it has.</p>
        <ControlFlow flow={flow} block={block} />
      </Popover>
      {store.compiler.code.value?.stages.some(({ id }) => id === SELECTED) && (
        <Select
          bare
          label="Allocation"
          value={stage}
          choices={ALLOCATION}
          onChange={(id) => {
            store.wantedGraphStage.value = id;
          }}
        />
      )}
    </>
  );
}
