import { signal } from "@preact/signals";

/** The stored form. Drafts last for ever, so a change to it takes a new version and a new key. */
export interface Draft {
  version: 1;
  id: string;
  savedAt: number;
  title: string;
  input: {
    text: string;
    target: string;
    kernel: string | null;
    simd: number | null;
    settings: Record<string, string>;
  };
  launch: string | null;
  order: number | null;
  expected: string | null;
}

/** What one tab remembers in its history entry, which outlives a reload even where storage does not work. */
interface TabState {
  /** The draft that it is editing. */
  current?: string;
  /** Drafts that storage refused. */
  unsaved?: Draft[];
  /** Stands for a text that crashed the compiler or kept it busy. */
  suspect?: string;
}

const PREFIX = "genplay.draft.1.";
/** Browsers refuse to rewrite a history entry much more often than this. */
const HISTORY_INTERVAL_MS = 350;

/** Gives `undefined` where storage is blocked or full, or holds what we did not write. */
export function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export const draftKey = (id: string) => PREFIX + id;

function readDraft(key: string) {
  const draft = withStorage((storage): Draft | null => JSON.parse(storage.getItem(key) ?? ""));
  return typeof draft?.input?.text === "string" ? [draft] : [];
}

/** Where drafts are kept: in local storage, or failing that with the tab. */
export class Shelf {
  /** Some draft will go when this tab closes. */
  readonly precarious = signal(false);
  #tab: TabState = history.state ?? {};
  #writtenAt = -Infinity;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor() {
    this.precarious.value = !!this.#tab.unsaved?.length;
    addEventListener("beforeunload", () => this.writeHistory());
  }

  get tab(): Readonly<TabState> {
    return this.#tab;
  }

  /** Newest first. */
  list() {
    const unsaved = this.#tab.unsaved ?? [];
    const stored = (withStorage(Object.keys) ?? [])
      .filter((key) => key.startsWith(PREFIX))
      .flatMap(readDraft);
    return [...unsaved, ...stored.filter(({ id }) => !unsaved.some((draft) => draft.id === id))].sort(
      (a, b) => b.savedAt - a.savedAt,
    );
  }

  put(draft: Draft) {
    const stored = withStorage((storage) => {
      storage.setItem(draftKey(draft.id), JSON.stringify(draft));
      return true;
    });
    // Rewriting the history entry is slow, and most keystrokes change nothing in it.
    if (stored && this.#tab.current === draft.id && !this.precarious.peek()) return;
    this.remember({
      current: draft.id,
      unsaved: [...this.#unsavedBut(draft.id), ...(stored ? [] : [draft])],
    });
  }

  remove(id: string) {
    withStorage((storage) => storage.removeItem(draftKey(id)));
    this.remember({ unsaved: this.#unsavedBut(id) });
  }

  remember(change: TabState) {
    this.#tab = { ...this.#tab, ...change };
    this.precarious.value = !!this.#tab.unsaved?.length;
    const wait = this.#writtenAt + HISTORY_INTERVAL_MS - performance.now();
    if (wait <= 0) this.writeHistory();
    else this.#timer ??= setTimeout(() => this.writeHistory(), wait);
  }

  writeHistory(url?: string) {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#writtenAt = performance.now();
    history.replaceState(this.#tab, "", url);
  }

  #unsavedBut(id: string) {
    return this.#tab.unsaved?.filter((draft) => draft.id !== id) ?? [];
  }
}
