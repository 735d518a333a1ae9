import type { Input } from "../protocol.ts";
import { isView } from "./layout.ts";
import { BINARY, type EditorTab, SELECTED, type Store } from "./store.ts";

// A link's view is a query string, such as "tool=run&stage=allocated". Links last for ever, so a
// key never changes its meaning, and an unknown key or value is ignored.

const OTHER_SETTING = "with.";

export function encodeView(store: Store) {
  const other = store.layout.shows("compare") ? store.comparer.other.value : store.content.value.other;
  const entries = Object.entries({
    tool: store.layout.tool.value,
    solo: store.layout.solo.value,
    stage: store.wantedStage.value !== SELECTED && store.wantedStage.value,
    graph: store.wantedGraphStage.value !== BINARY && store.wantedGraphStage.value,
    block: store.block.value,
    bits: store.inspecting.value && 1,
    tab: store.source.value && store.tab.value !== "source" && store.tab.value,
    // An empty target stands for the same one, where none would stand for the usual choice.
    with: other && (other.target ?? ""),
    lanes: other?.simd,
    ...Object.fromEntries(
      Object.entries(other?.settings ?? {}).map(([key, value]) => [OTHER_SETTING + key, value]),
    ),
  }).filter(([, value]) => value != null && value !== false);
  return new URLSearchParams(entries.map(([key, value]) => [key, String(value)])).toString();
}

const countIn = (view: URLSearchParams, key: string) =>
  /^\d{1,9}$/.test(view.get(key) ?? "") ? Number(view.get(key)) : null;

export function decodeView(store: Store, text: string) {
  const view = new URLSearchParams(text);
  const { layout } = store;
  const [tool, solo] = [view.get("tool"), view.get("solo")];
  layout.tool.value = isView(tool) && layout.tools.includes(tool) ? tool : null;
  layout.solo.value =
    isView(solo) && (layout.panes.includes(solo) || solo === layout.tool.value) ? solo : null;
  store.wantedStage.value = view.get("stage") ?? SELECTED;
  store.wantedGraphStage.value = view.get("graph") ?? BINARY;
  store.block.value = countIn(view, "block");
  store.inspecting.value = view.has("bits");
  store.wantedTab.value = (view.get("tab") ?? "source") as EditorTab;
}

/** The other side of a comparison, from a link's view and the text that the link holds for it. */
export function decodeOther(query: string, text: string | null): Partial<Input> | null {
  const view = new URLSearchParams(query);
  const [target, simd] = [view.get("with"), countIn(view, "lanes")];
  const settings = [...view]
    .filter(([key]) => key.startsWith(OTHER_SETTING))
    .map(([key, value]) => [key.slice(OTHER_SETTING.length), value]);
  if (target === null && !simd && !text && settings.length === 0) return null;
  return {
    ...(target && { target }),
    ...(simd && { simd }),
    ...(text && { text }),
    settings: Object.fromEntries(settings),
  };
}
