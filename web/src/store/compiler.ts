import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { Crash } from "../engine/engine.ts";
import type { Session } from "../engine/session.ts";
import type { Catalog, Code, Input, Summary } from "../protocol.ts";
import { messageOf } from "../ui/format.ts";
import { asyncEffect, pause } from "./task.ts";

const SLOW_MS = 1000;
/** The checks cost more than the compile, so they wait for a pause in the typing. */
const CHECK_DELAY_MS = 300;

interface Listener {
  /** The input's text has turned out to be OpenCL C. */
  needsClang(): void;
  fail(error: unknown): void;
}

/** Compiles the input whenever it changes. A newer input supersedes the one being compiled. */
export class Compiler {
  readonly catalog = signal<Catalog | null>(null);
  /** The last input that was compiled or refused, and what came of it. */
  readonly outcome = signal<{ input: Input; summary: Summary } | null>(null);
  /** The last good code, which the views show. Each compilation makes a new object. */
  readonly code = signal<Code | null>(null);
  /** For each line of the text that made it, the line of its C source, or 0. */
  readonly sourceLines = signal<number[]>([]);
  /** Why the compile, or a question about it, crashed. The next compile clears it. */
  readonly crash: Signal<string | null>;
  /** The compile under way has taken long enough to say so. */
  readonly slow = signal(false);
  /** An input that is not to be compiled until the user asks, and why. */
  readonly held = signal<{ input: Input; reason: string } | null>(null);

  /** What came of the present input, and of no other. */
  readonly summary = computed(() =>
    this.outcome.value?.input === this.#input.value ? this.outcome.value.summary : null,
  );
  readonly current = computed(() => (this.crash.value === null && this.summary.value?.code) || null);
  readonly holding = computed(() => this.held.value?.input === this.#input.value);
  /** The present input has yet to be compiled, and will be. */
  readonly awaited = computed(
    () => !!this.#input.value && !this.summary.value && this.crash.value === null && !this.holding.value,
  );
  readonly internalError = computed(
    () =>
      this.crash.value ??
      this.summary.value?.problems.find((problem) => problem.level === "internal")?.message ??
      null,
  );

  /** Null while there is nothing to compile. */
  readonly #input: ReadonlySignal<Input | null>;
  readonly #listener: Listener;
  readonly dispose: () => void;

  constructor(session: Session, input: ReadonlySignal<Input | null>, listener: Listener) {
    this.#input = input;
    this.#listener = listener;
    this.crash = session.crash;
    session.ask("catalog", null).then((catalog) => {
      this.catalog.value = catalog;
    }, listener.fail);
    this.dispose = asyncEffect(
      (abort) => this.#compile(session, abort),
      (error) => {
        this.crash.value = messageOf(error);
      },
    );
  }

  stop() {
    const input = this.#input.value;
    this.held.value = input && { input, reason: "The compile was stopped." };
  }

  async #compile(session: Session, abort: AbortSignal) {
    const input = this.#input.value;
    if (!input || !this.catalog.value || this.holding.value) return;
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
      if (summary.code) [this.code.value, this.sourceLines.value] = [summary.code, summary.sourceLines];
      if (summary.needsClang) this.#listener.needsClang();
    });
    if (!summary.code || abort.aborted) return;
    await pause(CHECK_DELAY_MS, abort);
    const problem = await session.ask("check", null, abort).catch((error) => {
      // The user may have stopped it. A run or an export takes it up again.
      if (error instanceof Crash) throw error;
    });
    if (problem)
      this.outcome.value = {
        input,
        summary: { ...summary, code: null, problems: [problem, ...summary.problems] },
      };
  }
}
