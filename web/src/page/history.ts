import { effect } from "@preact/signals";
import { FIRST_EXAMPLE } from "../gallery/first.ts";
import { type Content, Document, type Opening, type Trail, trueInput } from "../store/document.ts";
import { openShared } from "../store/sharing.ts";
import type { Store } from "../store/store.ts";
import { decodeView, encodeView } from "../store/view.ts";
import { type Draft, draftKey, listDrafts, putDraft, readDraft, removeDraft } from "./shelf.ts";

const PRECARIOUS =
  "This browser's storage is blocked, or has no room for all of your draft. It survives a reload, but not the closing of this tab.";
const UNKEPT = "Your draft is too large for this browser to keep. Download what you need before you leave.";
/** Browsers refuse to rewrite a history entry much more often than this. */
const SAVE_DELAY_MS = 350;

/** What a history entry holds. It outlives a reload even where storage does not work. */
interface Entry {
  id: string;
  opening: Opening;
  before: string | null;
  /** When the stored draft that it goes on with was saved. */
  savedAt: number | null;
  /** Stands for a text that crashed the compiler or kept it busy. */
  suspect: string;
}

/** What is known of a document besides its content. */
interface Keeping {
  id: string;
  savedAt: number | null;
  /** The content and the title that the draft has. */
  stored: [Content, string] | null;
}

const newId = () => crypto.getRandomValues(new BigUint64Array(1)).join();

const hasLink = () => location.hash.length > 1;

/**
 * Gives each document an entry in the browser's history, and saves it as a draft once it holds the
 * user's work. A save never writes over a draft that another tab has saved since: it takes a new id.
 */
export class History implements Trail {
  /** For the guard against crash loops, which must work where storage does not. */
  suspect: string = history.state?.suspect ?? "";
  readonly #store: Store;
  readonly #documents = new Map<string, Document>();
  readonly #records = new WeakMap<Document, Keeping>();
  /** The document of the present entry. */
  #shown: Document | null = null;
  /** The content that stands on show for a link in the address. Any change takes the link away. */
  #addressed: Content | null = null;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(store: Store) {
    this.#store = store;
    store.trail = this;
    effect(() => {
      void [store.content.value, store.compiler.current.value];
      this.#timer ??= setTimeout(() => this.save(), SAVE_DELAY_MS);
    });
    for (const type of ["beforeunload", "pagehide", "blur"]) addEventListener(type, () => this.save());
    document.addEventListener("visibilitychange", () => this.save());
    addEventListener("popstate", () => this.arrive());
    // When another tab goes on from the draft that this one shows, ours is kept under a new id.
    addEventListener("storage", ({ key, newValue }) => {
      const shown = this.#shown;
      if (!shown?.draft || !newValue || key !== draftKey(shown.draft)) return;
      this.#recordOf(shown).stored = null;
      this.save();
    });
  }

  enter(document: Document, inPlace: boolean) {
    const left = this.#shown;
    if (inPlace && left?.origin === "pasted" && left.draft && !left.isEdited) removeDraft(left.draft);
    if (!inPlace) {
      this.save();
      history.pushState(null, "", location.pathname + location.search);
    }
    const savedAt = document.draft ? (readDraft(draftKey(document.draft))?.savedAt ?? null) : null;
    this.#adopt(document, {
      id: newId(),
      savedAt,
      stored: savedAt ? [document.original, document.title] : null,
    });
    this.save();
  }

  back() {
    this.save();
    history.back();
  }

  openDraft(draft: Draft, inPlace = false) {
    this.#store.open({ ...draft, draft: draft.id, title: draft.title }, { inPlace });
  }

  /** Shows what the present entry stands for: after a load, or a step through the history. */
  async arrive() {
    const entry: Partial<Entry> | null = history.state;
    const left = this.#shown;
    if (left) this.#saveDraft(left);
    // Until this entry's own document is there, nothing may be written to it.
    this.#shown = null;
    const known = this.#documents.get(entry?.id ?? "");
    if (known) {
      this.#show(known, this.#recordOf(known));
      this.#addressed &&= known.original;
      return;
    }
    if (hasLink()) return this.#followLink(left);
    if (!entry?.opening) return this.#openUsual();
    const document = new Document(entry.opening);
    document.before = entry.before ?? null;
    const savedAt = entry.savedAt ?? null;
    // Another tab may have gone on from the draft while this one was away, and heard nothing of it.
    const isStored = savedAt && document.draft && readDraft(draftKey(document.draft))?.savedAt === savedAt;
    this.#show(document, {
      id: entry.id ?? newId(),
      savedAt,
      stored: isStored ? [document.original, document.title] : null,
    });
    if (!left && entry.opening.view != null) decodeView(this.#store, entry.opening.view);
  }

  /** Writes the document on show to its draft and to its entry. */
  save() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const document = this.#shown;
    if (!document) return;
    const isStored = this.#saveDraft(document);
    const { id, savedAt } = this.#recordOf(document);
    const content = document.content.peek();
    const origin = document.isWork ? "made" : "copy";
    const opening: Opening = {
      ...content,
      input: trueInput(content),
      title: document.title,
      draft: document.draft,
      origin,
      view: encodeView(this.#store),
    };
    const entry: Entry = {
      id,
      opening,
      before: document.before,
      savedAt: isStored ? savedAt : null,
      suspect: this.suspect,
    };
    const address = content === this.#addressed ? undefined : location.pathname + location.search;
    let warning = isStored ? null : PRECARIOUS;
    try {
      history.replaceState(entry, "", address);
    } catch {
      history.replaceState({ id, suspect: this.suspect }, "", address);
      warning &&= UNKEPT;
    }
    if (warning) this.#store.notices.post("storage", { tone: "warning", text: warning });
    else this.#store.notices.dismiss("storage");
  }

  #recordOf(document: Document) {
    return this.#records.get(document) as Keeping;
  }

  #adopt(document: Document, record: Keeping) {
    this.#records.set(document, record);
    this.#documents.set(record.id, document);
    this.#shown = document;
    this.#addressed = hasLink() ? document.content.peek() : null;
  }

  #show(document: Document, record: Keeping) {
    this.#adopt(document, record);
    this.#store.show(document);
  }

  #openUsual() {
    // Where storage was full, 0.1.0 kept a user's drafts in the entry alone, and they must still open.
    const drafts: Draft[] = history.state?.unsaved?.length ? history.state.unsaved : listDrafts().slice(0, 1);
    for (const [index, draft] of drafts.entries()) this.openDraft(draft, index === 0);
    if (drafts.length === 0) this.#store.open(FIRST_EXAMPLE, { inPlace: true });
  }

  /** A link that cannot be opened stays in the address, so that a reload can try again. */
  async #followLink(left: Document | null) {
    const [store, link] = [this.#store, location.hash];
    const shared = await store.session.ask("open_link", link).catch((error: unknown) => ({ error }));
    if (location.hash !== link || this.#shown) return;
    if ("error" in shared) {
      if (left) this.#show(left, this.#recordOf(left));
      else this.#openUsual();
      return store.notices.fail(shared.error);
    }
    const opened = openShared(store, shared, { inPlace: true });
    const [draft] = listDrafts();
    if (left) store.document.peek().before = left.name;
    else if (draft) {
      const actions = [{ label: "Back to your draft", act: () => this.openDraft(draft) }];
      store.notices.post("draft", { tone: "info", text: "Your draft is kept, under Examples.", actions });
    }
    await opened.catch(store.notices.fail);
  }

  /** Gives whether all the work in the document is in storage. */
  #saveDraft(document: Document) {
    const [record, content, { title }] = [this.#recordOf(document), document.content.peek(), document];
    const isEmpty = !(content.source?.text ?? content.input.text);
    if (!document.isWork || (isEmpty && !document.draft)) return true;
    if (record.stored?.[0] === content && record.stored[1] === title) return true;
    const stored = document.draft ? readDraft(draftKey(document.draft)) : null;
    const id = stored && stored.savedAt === record.savedAt ? stored.id : newId();
    // Each save of a draft has its own time, by which other tabs know that it has changed.
    const savedAt = Math.max(Date.now(), (stored?.savedAt ?? 0) + 1);
    const { source, launch, order, expected, other } = content;
    const input = trueInput(content);
    const draft: Draft = { version: 1, id, savedAt, title, input, source, launch, order, expected, other };
    const isWhole = putDraft(draft);
    // A launch that is too large must not keep the kernel out, nor take away the one that is stored.
    const older = { launch: stored?.launch ?? null, expected: stored?.expected ?? null };
    if (!isWhole && !putDraft({ ...draft, ...older })) return false;
    document.draft = id;
    Object.assign(record, { savedAt, stored: isWhole ? [content, title] : null });
    return isWhole;
  }
}
