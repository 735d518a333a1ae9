import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import type { Session } from "../engine/session.ts";
import type { Input, Progress, RunRequest, Step, StepRequest, Writer } from "../protocol.ts";
import { messageOf } from "../ui/format.ts";
import type { Content, Document } from "./document.ts";

export const FIRST_SEED = 1;

/** Runs the session's code to its end in slices, between which other questions get their turn. */
export async function runToEnd(
  session: Session,
  request: RunRequest,
  abort: AbortSignal,
  report?: (progress: Progress) => void,
) {
  let progress = await session.ask("start_run", request, abort);
  while (!progress.result) {
    report?.(progress);
    progress = await session.ask("continue_run", null, abort);
  }
  return progress.result;
}

/** All that a run depends on. Any change makes a new object, which is how a result is known to be stale. */
export interface RunInputs extends Pick<Content, "launch" | "order" | "expected"> {
  input: Input | null;
  /** Why the launch as typed cannot be read. */
  formError: string | null;
}

interface Run {
  inputs: RunInputs;
  progress?: Progress;
  error?: string;
  /** With the operand and the lane that a traced value came through. */
  step?: Step & Partial<Writer>;
}

export type Destination = Pick<StepRequest, "thread" | "step"> & Partial<StepRequest> & Partial<Writer>;

/** The run of the present code under the document's launch, and the step on show. */
export class Runner {
  /** Rows of the binary. */
  readonly breakpoints = signal<number[]>([]);
  readonly showsProfile = signal(false);
  readonly inputs: ReadonlySignal<RunInputs>;

  readonly #last = signal<Run | null>(null);
  readonly #current = computed(() =>
    this.#last.value?.inputs === this.inputs.value ? this.#last.value : null,
  );
  readonly result = computed(() => this.#current.value?.progress?.result ?? null);
  readonly progress = computed(() => (!this.result.value && this.#current.value?.progress) || null);
  /** For each row of the binary, its cycles as a share of the hottest row's. */
  readonly heat = computed(() => {
    const cycles = this.result.value?.profile.instructions.map(({ cycles }) => cycles) ?? [];
    const most = cycles.reduce((most, each) => Math.max(most, each), 1);
    return cycles.map((each) => each / most);
  });
  readonly error = computed(() => this.#current.value?.error ?? null);
  readonly step = computed(() => this.#current.value?.step ?? null);
  /** There was a run, of other inputs. */
  readonly stale = computed(() => this.#last.value !== null && this.#current.value === null);

  readonly dispose: () => void;
  readonly #session: Session;
  #controller = new AbortController();
  /** Settles when the last change to the form has reached the document. */
  #edits: Promise<void> = Promise.resolve();

  constructor(session: Session, input: ReadonlySignal<Input | null>, document: ReadonlySignal<Document>) {
    this.#session = session;
    const part = <Key extends keyof Content>(key: Key) => computed(() => document.value.content.value[key]);
    const formError = computed(() => document.value.unread.value?.error ?? null);
    const [launch, order, expected] = [part("launch"), part("order"), part("expected")];
    this.inputs = computed(() => ({
      input: input.value,
      launch: launch.value,
      order: order.value,
      expected: expected.value,
      formError: formError.value,
    }));
    this.dispose = effect(() => this.inputs.value && (() => this.#controller.abort()));
  }

  /** The document's launch if it is for the session's kernel. Otherwise a proposal, of which nothing is expected. */
  async resolve({ launch, order, expected }: RunInputs, session = this.#session): Promise<RunRequest> {
    if (launch !== null && (await session.ask("launch_fits", launch))) return { launch, order, expected };
    const proposal = await session.ask("propose_launch", FIRST_SEED);
    return { launch: proposal, order, expected: launch === null ? expected : null };
  }

  /** Changes to the launch take turns, so that the last has the last word. */
  queueEdit(edit: () => Promise<void>) {
    const done = this.#edits.then(edit);
    this.#edits = done.catch(() => {});
    return done;
  }

  /** The inputs as they stand on screen, once every change has reached them. */
  async settled() {
    await this.#edits;
    return this.readable();
  }

  /** A launch that cannot be read is never passed over in silence. */
  readable() {
    const inputs = this.inputs.peek();
    if (inputs.formError) throw new Error(`Mend the launch first: ${inputs.formError}`);
    return inputs;
  }

  async start() {
    await this.#edits;
    this.forget();
    const [abort, inputs] = [this.#controller.signal, this.inputs.peek()];
    const report = (progress: Progress) => {
      this.#last.value = { inputs, progress };
    };
    report({ issued: 0, fraction: 0, result: null });
    try {
      const result = await runToEnd(this.#session, await this.resolve(await this.settled()), abort, report);
      report({ issued: result.issued, fraction: 1, result });
    } catch (error) {
      if (!abort.aborted) this.#last.value = { inputs, error: messageOf(error) };
    }
  }

  /** Stops the run, and forgets what came of it. */
  forget() {
    this.#controller.abort();
    this.#controller = new AbortController();
    this.#last.value = null;
  }

  /** Shows a step, and gives it. */
  async goTo({ thread, step, seek = null, elementType = null, operand, lane }: Destination) {
    const [run, breakpoints] = [this.#current.peek(), this.breakpoints.peek()];
    const found = await this.#session.ask("step", { thread, step, seek, breakpoints, elementType });
    if (run && run.inputs === this.#last.peek()?.inputs)
      this.#last.value = { ...run, step: { ...found, operand, lane } };
    return found;
  }

  toggleBreakpoint(row: number) {
    const rows = this.breakpoints.value;
    this.breakpoints.value = rows.includes(row) ? rows.filter((other) => other !== row) : [...rows, row];
  }
}
