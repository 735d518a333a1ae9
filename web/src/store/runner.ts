import { batch, signal } from "@preact/signals";
import type { Session } from "../engine/session.ts";
import type { Code, Progress, RunRequest, RunResult, Step, StepRequest, Writer } from "../protocol.ts";
import { messageOf } from "../ui/format.ts";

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

/** The launch, the run of the current code under it, and the step on show. */
export class Runner {
  /** The text of a launch file. One that came with an example is `sample`, and stays out of links until it is run. */
  readonly launch = signal<{ text: string; sample: boolean } | null>(null);
  readonly order = signal<number | null>(null);
  /** The text of a file of expected results. */
  readonly expected = signal<string | null>(null);
  readonly progress = signal<Progress | null>(null);
  readonly result = signal<RunResult | null>(null);
  readonly error = signal<string | null>(null);
  /** With the operand and the lane that a traced value came through. */
  readonly step = signal<(Step & Partial<Writer>) | null>(null);
  /** Rows of the binary. */
  readonly breakpoints = signal<number[]>([]);
  /** Why the launch as typed cannot be read. */
  readonly formError = signal<string | null>(null);
  /** Settles when the last change to the form has reached `launch`. */
  formRead: Promise<unknown> = Promise.resolve();
  readonly #session: Session;
  #controller = new AbortController();

  constructor(session: Session) {
    this.#session = session;
  }

  async isFor(launch: string, kernel: string | undefined, session = this.#session) {
    const form = await session.ask("launch_form", launch);
    return form.kernel === kernel || session.ask("launch_fits", launch);
  }

  /** The user's launch if it is for this kernel, and otherwise a proposal. */
  async launchFor(kernel: string | undefined, session = this.#session) {
    const own = this.launch.peek()?.text;
    if (own && (await this.isFor(own, kernel, session))) return own;
    return session.ask("propose_launch", FIRST_SEED);
  }

  async request(kernel: string | undefined, session = this.#session): Promise<RunRequest> {
    await this.formRead;
    const problem = this.formError.peek();
    if (problem) throw new Error(`Mend the launch first. ${problem}`);
    const launch = await this.launchFor(kernel, session);
    return { launch, order: this.order.peek(), expected: this.expected.peek() };
  }

  async start(code: Code) {
    this.reset();
    const abort = this.#controller.signal;
    this.progress.value = { issued: 0, fraction: 0, result: null };
    try {
      this.result.value = await runToEnd(
        this.#session,
        await this.request(code.kernel),
        abort,
        (progress) => {
          this.progress.value = progress;
        },
      );
    } catch (error) {
      if (abort.aborted) return;
      this.error.value = messageOf(error);
    }
    this.progress.value = null;
  }

  /** Stops the run, and forgets what came of it. */
  reset() {
    this.#controller.abort();
    this.#controller = new AbortController();
    batch(() => {
      for (const part of [this.progress, this.result, this.error, this.step]) part.value = null;
    });
  }

  /** Shows a step, and gives it. */
  async goTo(place: Pick<StepRequest, "thread" | "step"> & Partial<StepRequest> & Partial<Writer>) {
    const { thread, step, seek = null, operand, lane } = place;
    const found = await this.#session.ask("step", {
      thread,
      step,
      seek,
      breakpoints: this.breakpoints.peek(),
    });
    this.step.value = { ...found, operand, lane };
    return found;
  }

  toggleBreakpoint(row: number) {
    const rows = this.breakpoints.value;
    this.breakpoints.value = rows.includes(row) ? rows.filter((other) => other !== row) : [...rows, row];
  }
}
