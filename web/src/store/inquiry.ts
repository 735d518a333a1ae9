import { computed, effect, signal } from "@preact/signals";
import type { Engine } from "../engine/engine.ts";
import { Session } from "../engine/session.ts";
import type { RunRequest } from "../protocol.ts";
import type { RunInputs, Runner } from "./runner.ts";

/** Gives each state of a search in turn. The last is its answer. */
type Search<State> = (session: Session, request: RunRequest, abort: AbortSignal) => AsyncGenerator<State>;

const areAlike = (a: RunInputs, b: RunInputs) =>
  a.input === b.input &&
  a.launch === b.launch &&
  a.order === b.order &&
  a.expected === b.expected &&
  a.formError === b.formError;

/**
 * A search for the cause of a failure, in a session of its own so that the run on show stays. Its
 * answer is kept with its inputs, and shows whenever they do.
 */
export class Inquiry<State> {
  readonly #answers = signal<{ inputs: RunInputs; state: State | null; running: boolean }[]>([]);
  readonly current = computed(
    () => this.#answers.value.find(({ inputs }) => areAlike(inputs, this.#runner.inputs.value)) ?? null,
  );
  readonly dispose: () => void;
  readonly #engine: Engine;
  readonly #runner: Runner;
  readonly #search: Search<State>;
  #controller = new AbortController();

  constructor(engine: Engine, runner: Runner, search: Search<State>) {
    this.#engine = engine;
    this.#runner = runner;
    this.#search = search;
    this.dispose = effect(() => runner.inputs.value && (() => this.stop()));
  }

  stop() {
    this.#controller.abort();
  }

  async start() {
    const inputs = await this.#runner.settled();
    const { input } = inputs;
    if (!input) return;
    this.#controller = new AbortController();
    const abort = this.#controller.signal;
    let state: State | null = null;
    const report = (running: boolean) => {
      const others = this.#answers.peek().filter((answer) => !areAlike(answer.inputs, inputs));
      this.#answers.value = running || state !== null ? [...others, { inputs, state, running }] : others;
    };
    report(true);
    try {
      await Session.brief(this.#engine, async (session) => {
        await session.ask("compile", input, abort);
        const request = await this.#runner.resolve(inputs, session);
        for await (state of this.#search(session, request, abort)) report(true);
      });
    } catch (error) {
      if (!abort.aborted) throw error;
    } finally {
      report(false);
    }
  }
}

export async function* shrink(session: Session, request: RunRequest, abort: AbortSignal) {
  let reduction = await session.ask("start_reduce", request, abort);
  for (; !reduction.done; reduction = await session.ask("continue_reduce", null, abort))
    yield { reduction, request };
  yield { reduction, request };
}

export async function* bisect(session: Session, request: RunRequest, abort: AbortSignal) {
  let state = await session.ask("start_bisect", request, abort);
  for (; state.verdict === null; state = await session.ask("continue_bisect", null, abort)) yield state;
  yield state;
}
