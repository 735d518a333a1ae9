import { useLayoutEffect, useState } from "preact/hooks";
import { lazy } from "../shell/lazy.tsx";
import { Pickers } from "../shell/Pickers.tsx";
import { Playground } from "../shell/Playground.tsx";
import { openFiles } from "../store/files.ts";
import { useStore } from "../store/hooks.ts";
import { FileButton } from "../ui/controls.tsx";
import { Icon, IconButton } from "../ui/Icon.tsx";
import { Exports } from "./Exports.tsx";
import type { History } from "./history.ts";
import { Share } from "./Share.tsx";
import { THEME_KEY, withStorage } from "./storage.ts";

const Gallery = lazy(async () => (await import("../gallery/index.ts")).Gallery);
const TourPanel = lazy(async () => (await import("../gallery/index.ts")).TourPanel);

function ThemeButton({ host }: { host: HTMLElement }) {
  const [theme, setTheme] = useState(withStorage((storage) => storage.getItem(THEME_KEY)));
  useLayoutEffect(() => host.setAttribute("theme", theme ?? ""), [host, theme]);
  function flip() {
    const dark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    const next = dark ? "light" : "dark";
    withStorage((storage) => storage.setItem(THEME_KEY, next));
    setTheme(next);
  }
  return <IconButton icon="theme" label="Switch between light and dark" onClick={flip} />;
}

/** The full page: a playground with a gallery, files, links and drafts. */
export function Page({ history, host }: { history: History; host: HTMLElement }) {
  const store = useStore();
  const [browsing, setBrowsing] = useState(false);
  const open = (files: File[]) => store.notices.attempt(() => openFiles(store, files));

  useLayoutEffect(() => {
    // Capturing keeps a dropped file from the editor, which would insert it into the draft.
    const takeFiles = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.type === "drop" && event.dataTransfer.files.length > 0) open([...event.dataTransfer.files]);
    };
    for (const type of ["dragover", "drop"] as const)
      host.addEventListener(type, takeFiles, { capture: true });
  }, [host]);

  const bar = (
    <div class="toolbar">
      <h1>
        <Icon name="logo" /> genplay
      </h1>
      <p class="tagline hint">A compiler and simulator for Intel GPUs</p>
      <button type="button" class="quiet" aria-haspopup="dialog" onClick={() => setBrowsing(true)}>
        Examples
      </button>
      <FileButton quiet multiple label="Open" onFile={(...files) => open(files)} />
      <div class="pickers">
        <Pickers />
      </div>
      <div class="push">
        <Share />
        <Exports />
        <a href="manual/index.html">Manual</a>
        <ThemeButton host={host} />
      </div>
    </div>
  );
  return (
    <Playground bar={bar}>
      {browsing && <Gallery history={history} onClose={() => setBrowsing(false)} />}
      {store.tour.value && <TourPanel />}
    </Playground>
  );
}
