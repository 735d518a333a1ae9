import { isView } from "./layout.ts";
import { BINARY, SELECTED, type Store } from "./store.ts";

// A link's view is a query string, such as "tool=run&stage=allocated". Links last for ever, so a
// key never changes its meaning, and an unknown key or value is ignored.

const OTHER_SETTING = "with.";

export function encodeView(store: Store) {
  const other = store.layout.tool.value === "compare" ? store.other.value : null;
  const entries = Object.entries({
    tool: store.layout.tool.value,
    solo: store.layout.solo.value,
    stage: store.wantedStage.value !== SELECTED && store.wantedStage.value,
    graph: store.wantedGraphStage.value !== BINARY && store.wantedGraphStage.value,
    block: store.block.value,
    bits: store.inspecting.value && 1,
    with: other?.target,
    lanes: other?.simd,
    ...Object.fromEntries(
      Object.entries(other?.settings ?? {}).map(([key, value]) => [OTHER_SETTING + key, value]),
    ),
  }).filter(([, value]) => value != null && value !== false);
  return new URLSearchParams(entries.map(([key, value]) => [key, String(value)])).toString() || null;
}

export function decodeView(store: Store, text: string) {
  const view = new URLSearchParams(text);
  const { layout } = store;
  const [tool, solo, target] = [view.get("tool"), view.get("solo"), view.get("with")];
  const count = (key: string) => (/^\d{1,9}$/.test(view.get(key) ?? "") ? Number(view.get(key)) : null);
  layout.tool.value = isView(tool) && layout.tools.includes(tool) ? tool : null;
  layout.solo.value =
    isView(solo) && (layout.panes.includes(solo) || solo === layout.tool.value) ? solo : null;
  store.wantedStage.value = view.get("stage") ?? SELECTED;
  store.wantedGraphStage.value = view.get("graph") ?? BINARY;
  store.block.value = count("block");
  store.inspecting.value = view.has("bits");

  const simd = count("lanes");
  const settings = [...view]
    .filter(([key]) => key.startsWith(OTHER_SETTING))
    .map(([key, value]) => [key.slice(OTHER_SETTING.length), value]);
  if (target || simd || settings.length > 0) {
    store.other.value = {
      ...(target && { target }),
      ...(simd && { simd }),
      settings: Object.fromEntries(settings),
    };
  }
}
