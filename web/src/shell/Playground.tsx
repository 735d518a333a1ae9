import { useComputed } from "@preact/signals";
import type { ComponentChildren, FunctionComponent } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Editor } from "../editor/Editor.tsx";
import { useStore } from "../store/hooks.ts";
import { VIEW_NAMES, type View } from "../store/layout.ts";
import { Tabs } from "../ui/controls.tsx";
import { classes, counted } from "../ui/format.ts";
import { type Part, Split } from "../ui/Split.tsx";
import { useSize } from "../ui/size.ts";
import { Binary } from "../views/Binary.tsx";
import { Schedule } from "../views/Schedule.tsx";
import { Selection } from "../views/Selection.tsx";
import { Banners } from "./Banners.tsx";
import { lazy } from "./lazy.tsx";

const tools = () => import("../views/tools.ts");

/** Each view, with its first share of the width. */
const VIEWS: Record<View, [FunctionComponent, number]> = {
  editor: [Editor, 23.5],
  selection: [Selection, 28],
  schedule: [Schedule, 19.5],
  binary: [Binary, 29],
  timeline: [lazy(async () => (await tools()).Timeline), 48],
  registers: [lazy(async () => (await tools()).Registers), 40],
  compare: [lazy(async () => (await tools()).Compare), 56],
  run: [lazy(async () => (await tools()).Run), 56],
};

/** With less than this for each pane, they become tabs. */
const LEAST_PANE_WIDTH = 225;

const tabsOf = (views: View[]) => views.map((view) => ({ value: view, label: VIEW_NAMES[view] }));

function Workspace() {
  const { layout } = useStore();
  const partOf = (view: View): Part => {
    const [Content, weight] = VIEWS[view];
    const hidden = !layout.shows(view);
    // The editor stays mounted, to keep its history. The rest ask nothing while they are out of sight.
    return { name: VIEW_NAMES[view], weight, hidden, content: (view === "editor" || !hidden) && <Content /> };
  };
  const panes = layout.panes.map(partOf);
  const tool = layout.tool.value && partOf(layout.tool.value);
  const parts = [
    {
      name: "the panes",
      weight: 54,
      hidden: panes.every((pane) => pane.hidden),
      content: <Split direction="row" parts={panes} />,
    },
    ...(tool ? [{ ...tool, name: "the tool", weight: 46 }] : []),
  ];
  return <Split direction="column" parts={parts} />;
}

function Figures() {
  const code = useStore().compiler.code.value;
  if (!code) return null;
  const { instructions, bytes, registers, spills, cycles } = code.figures;
  return (
    <p class="figures hint">
      {code.simd && <span title={code.simdReason ?? undefined}>SIMD{code.simd}</span>}
      <span>{counted(instructions, "instruction")}</span>
      <span>{counted(bytes, "byte")}</span>
      <span>{counted(registers, "register")}</span>
      {spills > 0 && <span>{counted(spills, "spill")}</span>}
      <span>{counted(cycles, "cycle")} (estimated)</span>
    </p>
  );
}

/** The editor and the views, under a bar that the page or the embed provides. */
export function Playground({ bar, children }: { bar: ComponentChildren; children?: ComponentChildren }) {
  const { layout, session, notices, compiler } = useStore();
  const root = useRef<HTMLDivElement>(null);
  const { width } = useSize(root);
  useLayoutEffect(() => {
    layout.narrow.value = width > 0 && width < layout.panes.length * LEAST_PANE_WIDTH;
  }, [layout, width]);
  const narrow = layout.narrow.value;
  const idle = useComputed(() => compiler.catalog.value !== null && session.pending.value === 0);

  function toggleTool(view: View) {
    const wasOpen = layout.shows(view);
    layout.tool.value = layout.solo.value = null;
    if (!wasOpen) layout.show(view);
  }

  const views = [...layout.panes, ...layout.tools];
  return (
    <div ref={root} class={classes("playground", narrow && "narrow")} data-idle={idle}>
      {bar}
      <Banners />
      {children}
      {narrow && (
        <Tabs
          label="Views"
          value={views.find((view) => layout.shows(view)) ?? null}
          choices={tabsOf(views)}
          onChange={(view) => layout.show(view)}
        />
      )}
      <Workspace />
      <div class="status-bar">
        {!narrow && layout.tools.length > 0 && (
          <Tabs
            label="More views"
            value={layout.tools.find((view) => layout.shows(view)) ?? null}
            choices={tabsOf(layout.tools)}
            onChange={toggleTool}
          />
        )}
        <Figures />
      </div>
      <p class="toast" role="status">
        {notices.toast.value}
      </p>
    </div>
  );
}
