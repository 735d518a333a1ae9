import { signal } from "@preact/signals";

export const VIEW_NAMES = {
  editor: "Editor",
  selection: "Selected instructions",
  schedule: "Schedule",
  binary: "Binary",
  timeline: "Timeline",
  registers: "Registers",
  compare: "Compare",
  run: "Run",
};

export type View = keyof typeof VIEW_NAMES;

export const PANES: View[] = ["selection", "schedule", "binary"];
export const TOOLS: View[] = ["timeline", "registers", "compare", "run"];

export const isView = (name: string | null): name is View => name !== null && Object.hasOwn(VIEW_NAMES, name);

/** The views that a comma-separated list names, or else the usual three. */
export function parsePanes(list: string | null): View[] {
  const named = [...new Set(list?.toLowerCase().split(/[\s,]+/))].filter(isView);
  return named.length > 0 ? named.filter((view) => view !== "editor") : PANES;
}

/** Which views are on show. */
export class Layout {
  /** The editor and the views beside it. */
  readonly panes: View[];
  /** The views that open below them, one at a time. */
  readonly tools: View[];
  readonly tool = signal<View | null>(null);
  /** The view that has the room to itself: maximised, or the tab of a narrow screen. */
  readonly solo = signal<View | null>(null);
  readonly narrow = signal(false);
  readonly roomy = signal(false);

  constructor(panes: View[], tools: View[]) {
    this.panes = ["editor", ...panes];
    this.tools = tools;
  }

  shows(view: View) {
    const solo = this.solo.value ?? (this.narrow.value ? (this.tool.value ?? "editor") : null);
    if (solo) return view === solo;
    // Each tool is about the binary, so the selection is what gives way to one.
    if (view === "selection" && this.tool.value && !this.roomy.value) return false;
    return this.panes.includes(view) || view === this.tool.value;
  }

  show(view: View) {
    if (this.tools.includes(view)) this.tool.value = view;
    else if (!this.panes.includes(view)) return;
    if (!this.shows(view)) this.solo.value = this.narrow.value ? view : null;
  }
}
