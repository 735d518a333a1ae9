import type { Input, Source } from "../protocol.ts";
import { withStorage } from "./storage.ts";

/** The stored form. Drafts last for ever, so a key may be added to it, but none changes its meaning. */
export interface Draft {
  version: 1;
  id: string;
  savedAt: number;
  title: string;
  /** With a `source`, its text is the IR of that, or empty. */
  input: Input;
  source?: Source | null;
  launch: string | null;
  order: number | null;
  expected: string | null;
  other?: Partial<Input> | null;
}

const PREFIX = "genplay.draft.1.";

export const draftKey = (id: string) => PREFIX + id;

export function readDraft(key: string) {
  const draft = withStorage((storage): Draft | null => JSON.parse(storage.getItem(key) ?? ""));
  return typeof draft?.input?.text === "string" ? draft : null;
}

/** Newest first. */
export const listDrafts = () =>
  (withStorage(Object.keys) ?? [])
    .filter((key) => key.startsWith(PREFIX))
    .flatMap((key) => readDraft(key) ?? [])
    .sort((a, b) => b.savedAt - a.savedAt);

/** Gives whether storage took it. */
export const putDraft = (draft: Draft) =>
  withStorage((storage) => storage.setItem(draftKey(draft.id), JSON.stringify(draft)) ?? true) ?? false;

export const removeDraft = (id: string) => withStorage((storage) => storage.removeItem(draftKey(id)));
