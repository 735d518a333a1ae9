import type { Export } from "../protocol.ts";
import { useStore } from "../store/hooks.ts";
import { IconButton } from "../ui/Icon.tsx";
import { Popover } from "../ui/Popover.tsx";
import { download } from "../ui/transfer.ts";

const FORMATS: [Export, string][] = [
  ["assembly", "assembly"],
  ["hex", "bytes"],
  ["image", "kernel image"],
  ["zebin", "zebin for Intel's driver"],
  ["svg", "graph as SVG"],
  ["dot", "graph as DOT"],
];

const NOTHING = "There is nothing to export until the input compiles.";

const bytesOf = (hex: string) =>
  Uint8Array.from(hex.match(/\w\w/g) ?? [], (pair) => Number.parseInt(pair, 16));

/** Copies or downloads what the compiler made. Binaries are copied as hex, and downloaded raw. */
export function Exports() {
  const store = useStore();
  async function fetchFile(format: Export) {
    if (!(await store.compiled())) throw new Error(NOTHING);
    return store.session.ask("export", { format, stage: store.graphStage.value, block: store.block.value });
  }
  const copy = async (format: Export, what: string) =>
    store.notices.copy(what, (await fetchFile(format)).text);
  async function save(format: Export) {
    const { name, text } = await fetchFile(format);
    if (format === "hex") download(name.replace(/\w+$/, "bin"), bytesOf(text));
    else download(name, format === "zebin" ? bytesOf(text) : text);
  }
  return (
    <Popover label="Export">
      {store.stale.value && <p class="hint">{NOTHING}</p>}
      {FORMATS.map(([format, what]) => (
        <div key={format} class="line">
          <span class="capital">{what}</span>
          <IconButton
            icon="copy"
            disabled={store.stale.value}
            label={`Copy the ${what}`}
            onClick={() => store.notices.attempt(() => copy(format, what))}
          />
          <IconButton
            icon="download"
            disabled={store.stale.value}
            label={`Download the ${what}`}
            onClick={() => store.notices.attempt(() => save(format))}
          />
        </div>
      ))}
    </Popover>
  );
}
