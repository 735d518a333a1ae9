import { useStore } from "../store/hooks.ts";
import { Select } from "../ui/controls.tsx";
import { Popover } from "../ui/Popover.tsx";
import { Settings, simdChoices } from "../views/Settings.tsx";

/** The target, the SIMD width and the other options. */
export function Pickers() {
  const store = useStore();
  const { target, simd, settings } = store.input.value;
  const [catalog, code] = [store.compiler.catalog.value, store.compiler.code.value];
  if (!catalog) return null;
  const targets = catalog.targets.map(({ name, title, products, family }) => ({
    value: name,
    label: store.layout.narrow.value ? name : `${name} · ${title.replace(/ \(.*/, "")} · ${products}`,
    group: family,
  }));
  // Foreign code may name its own target, and an embed or a link may use another of a target's names.
  const image = code?.kind === "kernelImage" && !store.stale.value;
  const foreign = code?.stages.length === 1 && !store.stale.value;
  const shown = foreign || !targets.some(({ value }) => value === target) ? code?.target : target;
  const changed = Object.keys(settings).length;
  return (
    <>
      <Select
        label="Target"
        value={shown ?? null}
        disabled={image}
        choices={targets}
        onChange={(target) => store.change({ target })}
      />
      <Select
        label="SIMD"
        value={String(simd ?? "")}
        disabled={image}
        choices={simdChoices("auto")}
        onChange={(lanes) => store.change({ simd: Number(lanes) || null })}
      />
      <Popover label={changed > 0 ? `Options (${changed})` : "Options"}>
        {code?.simdReason && <p>{code.simdReason}</p>}
        <Settings values={settings} onChange={(settings) => store.change({ settings })} />
      </Popover>
    </>
  );
}
