import { effect, untracked } from "@preact/signals";
import type { Document, Store } from "../store/store.ts";
import { type Draft, draftKey, Shelf, withStorage } from "./shelf.ts";

const SUSPECT_KEY = "genplay.suspect";
const SUSPECT = "This input crashed the compiler, or kept it busy, the last time.";
const PRECARIOUS =
  "This browser's storage is full or blocked. Your draft survives a reload, but not the closing of this tab.";

const newId = () => crypto.getRandomValues(new BigUint64Array(1)).join();

function fingerprint(text: string) {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return `${text.length}:${hash}`;
}

/**
 * Saves the user's work as it changes. An example, a link or a file becomes a draft of its own at
 * its first edit, so loading one never overwrites anything.
 */
export class Drafts {
  readonly shelf = new Shelf();
  readonly #store: Store;
  #loaded: Document;
  /** The draft in the editor, as it was last saved. */
  #draft: Draft | null = null;
  #suspect = this.shelf.tab.suspect || withStorage((storage) => storage.getItem(SUSPECT_KEY)) || "";

  constructor(store: Store) {
    this.#store = store;
    this.#loaded = store.loaded.peek();
    effect(() => this.#follow());
    effect(() => this.#guardAgainstCrashLoops());
    this.shelf.precarious.subscribe((precarious) => {
      if (precarious) store.notices.post("storage", { tone: "warning", text: PRECARIOUS });
      else store.notices.dismiss("storage");
    });
    // When another tab writes over the draft that this one shows, ours is kept under a new name.
    addEventListener("storage", ({ key, newValue }) => {
      if (this.#draft && newValue && key === draftKey(this.#draft.id))
        this.#save({ ...this.#draft, id: newId() });
    });
  }

  /** This tab's own draft, or else the newest. */
  get latest() {
    const drafts = this.shelf.list();
    return drafts.find(({ id }) => id === this.shelf.tab.current) ?? drafts[0];
  }

  open(draft: Draft) {
    this.#store.load({ ...draft, draft });
  }

  #follow() {
    const { loaded, input, runner, compiler } = this.#store;
    const outcome = compiler.outcome.value;
    const now = {
      input: input.value,
      launch: runner.launch.value?.text ?? null,
      order: runner.order.value,
      expected: runner.expected.value,
      title: (outcome?.input === input.value && outcome.summary.code?.kernel) || (this.#draft?.title ?? ""),
    };
    const from = loaded.value;
    untracked(() => {
      if (from !== this.#loaded) {
        this.#arrive(from);
        if (!from.made) return;
      }
      const draft = this.#draft;
      const changed = draft
        ? now.input !== draft.input ||
          now.launch !== draft.launch ||
          now.order !== draft.order ||
          now.expected !== draft.expected ||
          now.title !== draft.title
        : from.made || now.input.text !== from.input.text || now.launch !== (from.launch ?? null);
      if (changed) this.#save({ version: 1, id: draft?.id ?? newId(), savedAt: Date.now(), ...now });
    });
  }

  #arrive(from: Document) {
    const { notices, compiler } = this.#store;
    const left = this.#draft;
    this.#loaded = from;
    if (!from.linked) this.#leaveLink();
    this.#draft = from.draft ? { ...from.draft, input: from.input } : null;
    const previous = left ?? this.latest;
    if (this.#draft) {
      this.shelf.remember({ current: this.#draft.id });
      notices.dismiss("draft");
    } else if (previous) {
      const actions = [{ label: "Back to your draft", act: () => this.open(previous) }];
      notices.post("draft", { tone: "info", text: "Your draft is kept, under Examples.", actions });
    }
    if (this.#suspect && this.#suspect === fingerprint(from.input.text)) {
      compiler.held.value = { input: from.input, reason: SUSPECT };
    }
  }

  #save(draft: Draft) {
    this.#draft = draft;
    this.shelf.put(draft);
    this.#store.notices.dismiss("draft");
    this.#leaveLink();
  }

  /** Once the editor holds something else, a reload must not bring the link back. */
  #leaveLink() {
    if (location.hash) this.shelf.writeHistory(location.pathname + location.search);
  }

  #guardAgainstCrashLoops() {
    const { crash, slow, outcome } = this.#store.compiler;
    const [risky, finished] = [crash.value !== null || slow.value, outcome.value?.input];
    const input = this.#store.input.peek();
    if (!risky && finished !== input) return;
    const suspect = risky ? fingerprint(input.text) : "";
    if (suspect === this.#suspect) return;
    this.#suspect = suspect;
    withStorage((storage) => storage.setItem(SUSPECT_KEY, suspect));
    this.shelf.remember({ suspect });
  }
}
