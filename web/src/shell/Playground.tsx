import { useComputed, useSignalEffect } from "@preact/signals";
import type { ComponentChildren, FunctionComponent } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Editor } from "../editor/Editor.tsx";
import { useStore } from "../store/hooks.ts";
import { PANES, VIEW_NAMES, type View } from "../store/layout.ts";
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
  editor: [Editor, 36],
  selection: [Selection, 37],
  schedule: [Schedule, 35],
  binary: [Binary, 34],
  timeline: [lazy(async () => (await tools()).Timeline), 55],
  registers: [lazy(async () => (await tools()).Registers), 50],
  compare: [lazy(async () => (await tools()).Compare), 65],
  run: [lazy(async () => (await tools()).Run), 65],
};

/** Work that takes longer than this says so. */
const BUSY_MS = 600;

/** With less than this for each pane, they become tabs. */
const LEAST_PANE_WIDTH = 240;

/** With this much for each, all of them stand in a row above a tool. */
const ROOMY_PANE_WIDTH = 440;

const tabsOf = (views: View[]) => views.map((view) => ({ value: view, label: VIEW_NAMES[view] }));

function Workspace() {
  const { layout } = useStore();
  const partOf = (view: View): Part => {
    const [Content, weight] = VIEWS[view];
    const hidden = !layout.shows(view);
    // The editor stays mounted, to keep its history. The rest ask nothing while they are out of sight.
    return { name: VIEW_NAMES[view], weight, hidden, content: (view === "editor" || !hidden) && <Content /> };
  };
  const group = (name: string, weight: number, direction: "row" | "column", parts: Part[]): Part => ({
    name,
    weight,
    hidden: parts.every((part) => part.hidden),
    content: <Split direction={direction} parts={parts} />,
  });
  const tool = layout.tool.value && { ...partOf(layout.tool.value), name: "the tool", weight: 58 };
  let panes = layout.panes.map(partOf);
  const [editor, selection, schedule, binary] = panes;
  if (editor && selection && schedule && binary && layout.panes.join() === ["editor", ...PANES].join()) {
    // The graph is upright and the binary is wide, so that lies under the texts until a tool needs the height.
    const texts = group("the texts", 60, "row", [{ ...editor, weight: 28 }, selection]);
    const left = group("the code", 65, "column", tool ? [texts] : [texts, { ...binary, weight: 40 }]);
    panes = tool
      ? [{ ...left, weight: selection.hidden ? 35 : 65 }, { ...schedule, weight: 29 }, binary]
      : [left, schedule];
  }
  return <Split direction="column" parts={[group("the panes", 42, "row", panes), ...(tool ? [tool] : [])]} />;
}

/** Says that a question is taking long, and gives it up on request. A compile has a banner of its own. */
function Busy() {
  const { session, compiler, engine, runner } = useStore();
  const isWaiting = useComputed(
    () => session.pending.value > 0 && !!compiler.catalog.value && !compiler.awaited.value,
  );
  const [isBusy, setBusy] = useState(false);
  useSignalEffect(() => {
    const timer = isWaiting.value ? setTimeout(() => setBusy(true), BUSY_MS) : setBusy(false);
    return () => clearTimeout(timer ?? undefined);
  });
  if (!isBusy) return null;
  const stop = () => {
    runner.forget();
    engine.interrupt();
  };
  return (
    <span class="busy field" role="status">
      <progress aria-label="Working" /> Working…
      <button type="button" onClick={stop}>
        Stop working
      </button>
    </span>
  );
}

function Figures() {
  const { compiler, stale } = useStore();
  const code = compiler.code.value;
  if (!code) return null;
  const { instructions, bytes, registers, spills, cycles } = code.figures;
  return (
    <p class="figures hint">
      {stale.value && <span class="badge">stale</span>}
      {code.simd && <span title={code.simdReason ?? undefined}>SIMD{code.simd}</span>}
      <span>{counted(instructions, "instruction")}</span>
      <span>{counted(bytes, "byte")}</span>
      <span title="The most that hold values at one time">{counted(registers, "register")} live</span>
      {spills > 0 && <span>{counted(spills, "spill")}</span>}
      <span title="A model's estimate. Run counts the loops too.">
        {counted(cycles, "cycle")} (each block once)
      </span>
    </p>
  );
}

/** The editor and the views, under a bar that the page or the embed provides. */
export function Playground({ bar, children }: { bar: ComponentChildren; children?: ComponentChildren }) {
  const { layout, session, notices, compiler, awaited } = useStore();
  const root = useRef<HTMLDivElement>(null);
  const { width } = useSize(root);
  useLayoutEffect(() => {
    layout.roomy.value = width >= layout.panes.length * ROOMY_PANE_WIDTH;
    layout.narrow.value = width > 0 && width < layout.panes.length * LEAST_PANE_WIDTH;
  }, [layout, width]);
  const narrow = layout.narrow.value;
  const idle = useComputed(
    () => compiler.catalog.value !== null && session.pending.value === 0 && !awaited.value,
  );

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
        <Busy />
        <Figures />
      </div>
      <p class="toast" role="status">
        {notices.toast.value}
      </p>
    </div>
  );
}
