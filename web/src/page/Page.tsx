import { useLayoutEffect, useState } from "preact/hooks";
import { lazy } from "../shell/lazy.tsx";
import { Pickers } from "../shell/Pickers.tsx";
import { Playground } from "../shell/Playground.tsx";
import { useStore } from "../store/hooks.ts";
import { openFile } from "../store/sharing.ts";
import { FileButton } from "../ui/controls.tsx";
import { Icon, IconButton } from "../ui/Icon.tsx";
import type { Drafts } from "./drafts.ts";
import { Exports } from "./Exports.tsx";
import { Share } from "./Share.tsx";
import { withStorage } from "./shelf.ts";

const THEME_KEY = "genplay.theme";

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
export function Page({ drafts, host }: { drafts: Drafts; host: HTMLElement }) {
  const store = useStore();
  const [browsing, setBrowsing] = useState(false);
  const open = (file: File) => store.notices.attempt(() => openFile(store, file));

  useLayoutEffect(() => {
    // Capturing keeps a dropped file from the editor, which would insert it into the draft.
    const takeFiles = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      const file = event.type === "drop" && event.dataTransfer.files[0];
      if (file) open(file);
    };
    for (const type of ["dragover", "drop"] as const)
      host.addEventListener(type, takeFiles, { capture: true });
  }, [host]);

  const bar = (
    <div class="toolbar">
      <h1>
        <Icon name="logo" /> genplay
      </h1>
      <button type="button" class="quiet" aria-haspopup="dialog" onClick={() => setBrowsing(true)}>
        Examples
      </button>
      <FileButton quiet label="Open" onFile={open} />
      <div class="pickers">
        <Pickers />
      </div>
      <div class="push">
        <Share />
        <Exports />
        <a href="manual/tour.html">Manual</a>
        <ThemeButton host={host} />
      </div>
    </div>
  );
  return (
    <Playground bar={bar}>
      {browsing && <Gallery drafts={drafts} onClose={() => setBrowsing(false)} />}
      {store.tour.value && <TourPanel />}
    </Playground>
  );
}
