import { signal } from "@preact/signals";
import type { Tone } from "../ui/controls.tsx";
import { messageOf } from "../ui/format.ts";

export interface Notice {
  tone: Tone;
  text: string;
  /** Text for the user to copy by hand. */
  excerpt?: string;
  actions?: { label: string; act(): void }[];
  /** Whether it is still true. This may read signals. */
  holds?(): boolean;
}

export type Topic = "action" | "link" | "draft" | "storage";

const TOAST_MS = 2500;

/** What the page has to say besides the compiler's own messages. A topic has one notice at most. */
export class Notices {
  readonly shown = signal<Partial<Record<Topic, Notice>>>({});
  readonly toast = signal("");
  #toastTimer: ReturnType<typeof setTimeout> | undefined;

  post(topic: Topic, notice: Notice) {
    this.shown.value = { ...this.shown.peek(), [topic]: notice };
  }

  dismiss(topic: Topic) {
    const { [topic]: dismissed, ...rest } = this.shown.peek();
    if (dismissed) this.shown.value = rest;
  }

  readonly fail = (error: unknown) => this.post("action", { tone: "error", text: messageOf(error) });

  /** Does what the user asked for, and says why if it cannot be done. */
  attempt(action: () => Promise<void>) {
    this.dismiss("action");
    return action().catch(this.fail);
  }

  async copy(what: string, text: string) {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      this.post("action", {
        tone: "warning",
        text: `The clipboard is closed. Copy the ${what} from here.`,
        excerpt: text,
      });
      return;
    }
    this.toast.value = `Copied the ${what}`;
    clearTimeout(this.#toastTimer);
    this.#toastTimer = setTimeout(() => {
      this.toast.value = "";
    }, TOAST_MS);
  }
}
