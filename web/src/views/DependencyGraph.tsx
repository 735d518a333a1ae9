import { useMemo } from "preact/hooks";
import type { Edge, Graph, Node } from "../protocol.ts";
import { useStore } from "../store/hooks.ts";
import { BINARY } from "../store/store.ts";
import { Box, Diagram } from "../ui/Diagram.tsx";
import { clamp, classes, counted, tint } from "../ui/format.ts";

/** With more than this in sight, they are joined into a few paths, which the browser draws far faster. */
const MOST_NODES = 250;
const MOST_EDGES = 300;
/** With more edges in sight, only those that matter now are labelled. */
const MOST_LABELS = 60;

export const describeEdge = ({ kind, latency, cause, lost, enforcer }: Edge) =>
  `${kind}, ${counted(latency, "cycle")}: ${cause}${lost ? ". Lost: the scheduler did not see it" : ""}${enforcer ? `. ${enforcer.sentence}` : ""}`;

const labelOf = ({ lost, enforcer, latency }: Edge) => (lost ? "✕ lost" : (enforcer?.label ?? latency));

const keyOf = ({ from, to }: Edge) => `${from} ${to}`;

/** The edges whose labels keep clear of the labels before them. */
function uncrowded(edges: Edge[]) {
  const kept: Edge[] = [];
  for (const edge of edges) {
    const [x, y] = edge.label;
    const crowds = ({ label, lost, enforcer }: Edge) =>
      Math.abs(label[0] - x) < (lost || enforcer ? 46 : 22) && Math.abs(label[1] - y) < (lost ? 14 : 11);
    if (!kept.some(crowds)) kept.push(edge);
  }
  return kept;
}

const edgeClass = ({ kind, critical, lost }: Edge) => classes(kind, critical && "critical", lost && "lost");

/** Every one of `edges`, as one path for each look. */
const Joined = ({ edges }: { edges: Edge[] }) => (
  <>
    {[...Map.groupBy(edges, edgeClass)].map(([look, alike]) => (
      <path key={look} class={`edge joined ${look}`} d={alike.map(({ path }) => path).join("")} />
    ))}
  </>
);

function Sketch({ graph }: { graph: Graph }) {
  return useMemo(() => {
    const boxes = graph.nodes.map(({ rect: r }) => `M${r.x} ${r.y}h${r.width}v${r.height}h${-r.width}z`);
    return (
      <g class="sketch">
        <Joined edges={graph.edges.filter(({ implied }) => !implied)} />
        <path class="boxes" d={boxes.join("")} />
      </g>
    );
  }, [graph]);
}

interface Props {
  graph: Graph;
  stage: string;
  /** Names the block, so that the picture holds still while the code is edited. */
  subject: string;
  onExpand(row: number): void;
}

export function DependencyGraph({ graph, stage, subject, onExpand }: Props) {
  const store = useStore();
  const selected = new Set(store.relatedIn(stage));
  const picked = store.pickedIn(stage);
  const marks = stage === BINARY ? store.comparer.marks.value : undefined;
  const focus = graph.nodes.find(({ row }) => (picked === null ? selected.has(row) : row === picked));
  const start =
    graph.nodes.find(({ row }) => marks?.has(row)) ?? graph.nodes.find(({ critical }) => critical);
  const lost = graph.edges.find((edge) => edge.lost);

  function step(by: number) {
    const rows = graph.nodes.map(({ row }) => row).sort((a, b) => a - b);
    const row = rows[clamp(rows.indexOf(focus?.row ?? -1) + by, 0, rows.length - 1)];
    if (row !== undefined) store.pick(stage, row);
  }

  const touched = (edge: Edge) => selected.has(edge.from) || selected.has(edge.to);
  const lookOf = (edge: Edge) => classes(edgeClass(edge), touched(edge) && "touched");
  const isDrawn = (edge: Edge) => !edge.implied || (selected.size === 1 && touched(edge));
  const shownLine = store.shownLine.value;

  const drawNode = (node: Node) => (
    <Box
      key={node.row}
      class={classes("node", tint(shownLine(node.line)), node.critical && "critical")}
      rect={node.rect}
      text={node.text}
      title={classes(
        node.title,
        node.critical && "(critical)",
        node.hidden > 0 && `(${node.hidden} hidden neighbours)`,
      )}
      selected={selected.has(node.row)}
      onPick={() => {
        store.pick(stage, node.row);
        if (node.hidden > 0) onExpand(node.row);
      }}
    >
      {node.hidden > 0 && (
        <text class="corner" x={node.rect.width}>
          +{node.hidden}
        </text>
      )}
      {marks?.has(node.row) && <text class="corner differs">{marks.get(node.row)}</text>}
    </Box>
  );

  return (
    <Diagram
      width={graph.width}
      height={graph.height}
      label="Dependency graph"
      subject={subject}
      boxes={graph.nodes}
      start={lost?.bounds ?? start?.rect}
      focus={focus?.rect}
      onStep={step}
      onEnter={() => focus && onExpand(focus.row)}
    >
      {({ inSight, arrow }) => {
        const nodes = graph.nodes.filter(({ rect }) => inSight(rect));
        if (nodes.length > MOST_NODES) return <Sketch graph={graph} />;
        const stressed = (edge: Edge) => edge.critical || edge.lost || touched(edge);
        const crossing = graph.edges.filter((edge) => isDrawn(edge) && inSight(edge.bounds));
        const edges =
          crossing.length > MOST_EDGES ? crossing.filter(stressed).slice(0, MOST_EDGES) : crossing;
        const apart = new Set(edges);
        const others =
          edges.length > MOST_LABELS
            ? []
            : edges.filter(({ latency, kind }) => latency > 0 && kind === "true");
        const labelled = uncrowded([
          ...edges.filter(({ lost }) => lost),
          ...edges.filter(stressed),
          ...others,
        ]);
        return (
          <>
            {/* biome-ignore lint/a11y/noAriaHiddenOnFocusable: the strip below the graph lists the edges as text */}
            <g aria-hidden="true">
              <Joined edges={crossing.filter((edge) => !apart.has(edge))} />
              {edges.map((edge) => (
                <path key={keyOf(edge)} class={`edge ${lookOf(edge)}`} d={edge.path} marker-end={arrow}>
                  <title>{describeEdge(edge)}</title>
                </path>
              ))}
              {labelled.map((edge) => (
                <text
                  key={`${keyOf(edge)} label`}
                  class={`latency ${lookOf(edge)}`}
                  x={edge.label[0]}
                  y={edge.label[1]}
                >
                  {labelOf(edge)}
                </text>
              ))}
            </g>
            {nodes.map(drawNode)}
          </>
        );
      }}
    </Diagram>
  );
}
