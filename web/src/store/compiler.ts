import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { Session } from "../engine/session.ts";
import type { Catalog, Code, Input, Summary } from "../protocol.ts";
import { messageOf } from "../ui/format.ts";
import { asyncEffect } from "./task.ts";

const SLOW_MS = 1000;

/** Compiles the input whenever it changes. A newer input supersedes the one being compiled. */
export class Compiler {
  readonly catalog = signal<Catalog | null>(null);
  /** The last input that was compiled or refused, and what came of it. */
  readonly outcome = signal<{ input: Input; summary: Summary } | null>(null);
  /** The last good code, which the views show. Each compilation makes a new object. */
  readonly code = signal<Code | null>(null);
  /** Why the compile, or a question about it, crashed. The next compile clears it. */
  readonly crash: Signal<string | null>;
  /** The compile under way has taken long enough to say so. */
  readonly slow = signal(false);
  /** An input that is not to be compiled until the user asks, and why. */
  readonly held = signal<{ input: Input; reason: string } | null>(null);

  readonly stale = computed(
    () =>
      this.slow.value || this.crash.value !== null || this.holding.value || !this.outcome.value?.summary.code,
  );
  readonly holding = computed(() => this.held.value?.input === this.#input.value);
  /** The present input has yet to be compiled, and will be. */
  readonly awaited = computed(
    () => this.outcome.value?.input !== this.#input.value && this.crash.value === null && !this.holding.value,
  );
  readonly internalError = computed(
    () =>
      this.crash.value ??
      this.outcome.value?.summary.problems.find((problem) => problem.level === "internal")?.message ??
      null,
  );

  readonly #input: ReadonlySignal<Input>;
  readonly dispose: () => void;

  constructor(session: Session, input: ReadonlySignal<Input>, fail: (error: unknown) => void) {
    this.#input = input;
    this.crash = session.crash;
    session.ask("catalog", null).then((catalog) => {
      this.catalog.value = catalog;
    }, fail);
    this.dispose = asyncEffect(
      (abort) => this.#compile(session, abort),
      (error) => {
        this.crash.value = messageOf(error);
      },
    );
  }

  stop() {
    this.held.value = { input: this.#input.value, reason: "The compile was stopped." };
  }

  async #compile(session: Session, abort: AbortSignal) {
    const input = this.#input.value;
    if (!this.catalog.value || this.holding.value) return;
    const timer = setTimeout(() => {
      this.slow.value = true;
    }, SLOW_MS);
    const settle = () => {
      clearTimeout(timer);
      this.slow.value = false;
    };
    abort.addEventListener("abort", settle);
    const summary = await session.ask("compile", input, abort).finally(() => abort.aborted || settle());
    batch(() => {
      this.crash.value = null;
      this.outcome.value = { input, summary };
      if (summary.code) this.code.value = summary.code;
    });
  }
}
