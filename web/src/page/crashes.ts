import { effect, untracked } from "@preact/signals";
import type { Store } from "../store/store.ts";
import type { History } from "./history.ts";
import { withStorage } from "./storage.ts";

const SUSPECT_KEY = "genplay.suspect";
const SUSPECT = "This input crashed the compiler, or kept it busy, the last time.";

function fingerprint(text: string) {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return `${text.length}:${hash}`;
}

/** Holds back a text that crashed the compiler or kept it busy, so that a reload does not do so again. */
export function guardAgainstCrashLoops({ compiler, document, input }: Store, history: History) {
  history.suspect ||= withStorage((storage) => storage.getItem(SUSPECT_KEY)) ?? "";
  document.subscribe(({ content }) => {
    const { input } = content.peek();
    if (history.suspect && history.suspect === fingerprint(input.text))
      compiler.held.value = { input, reason: SUSPECT };
  });
  effect(() => {
    const isRisky = compiler.crash.value !== null || compiler.slow.value;
    if (!isRisky && !compiler.summary.value) return;
    const suspect = isRisky ? fingerprint(input.peek().text) : "";
    if (suspect === history.suspect) return;
    history.suspect = suspect;
    withStorage((storage) => storage.setItem(SUSPECT_KEY, suspect));
    untracked(() => history.save());
  });
}
