import coreUrl from "../../module/genplay_bg.wasm?url";
import restUrl from "../../module/rest.wasm?url";
import type { FromWorker, Modules, Question, Reply, ToWorker } from "./messages.ts";
import workerUrl from "./worker.ts?worker&url";

/** The compiler panicked, or its worker died. */
export class Crash extends Error {}

/** A question has reached the half of the compiler that its worker lacks. */
class NeedsRest extends Error {}

export type Send = (question: Question) => Promise<Reply>;

export interface Job {
  /** Has the worker to itself until it ends. */
  work(send: Send): Promise<unknown>;
  succeed(answer: unknown): void;
  fail(error: unknown): void;
  signal?: AbortSignal;
  compiles: boolean;
}

/** How long work that nobody wants any more may hold up a compile before its worker is replaced. */
const PATIENCE_MS = 150;
/** The same for a question that is still wanted, since its worker may have hung or died. */
const LONGEST_QUESTION_MS = 3000;

/** How long an answer may wait for those that follow it, so that the views are drawn once for them all. */
const GATHERING_MS = 60;

async function loadModule(url: string) {
  const response = await fetch(url).catch(() => null);
  if (!response?.ok)
    throw new Error(
      `The compiler could not be loaded: ${response ? `HTTP ${response.status}` : "check the connection"}.`,
    );
  return WebAssembly.compile(await response.arrayBuffer());
}

/** A worker must be of its page's origin, so an embed on another site starts one that imports ours. */
function workerScript() {
  const url = new URL(workerUrl, import.meta.url);
  if (url.origin === location.origin) return url.href;
  return URL.createObjectURL(new Blob([`import ${JSON.stringify(url)};`], { type: "text/javascript" }));
}

/** One module and one worker, which any number of sessions share. Jobs run one at a time, in order. */
export class Engine {
  /** Counts the workers that were lost, and all their compilations with them. */
  generation = 0;
  readonly #core = loadModule(coreUrl);
  #rest: Modules["rest"] = null;
  readonly #script = workerScript();
  readonly #queue: Job[] = [];
  readonly #answered: (() => void)[] = [];
  #worker: Worker | null = null;
  #draining = false;
  #gathering: ReturnType<typeof setTimeout> | undefined;
  #waiting: { resolve(reply: Reply): void; reject(error: unknown): void } | null = null;

  submit(job: Job) {
    this.#queue.push(job);
    if (!this.#draining) this.#drain();
  }

  /** Gives up the job that has the worker. */
  interrupt() {
    if (this.#draining) this.#lose(new Error("This was stopped."));
  }

  close(session: number) {
    this.#worker?.postMessage({ close: session } satisfies ToWorker);
  }

  async #drain() {
    this.#draining = true;
    for (let job = this.#queue.shift(); job; job = this.#queue.shift()) {
      try {
        job.signal?.throwIfAborted();
        const answer = await this.#attempt(job);
        if (this.#answered.length === 0) this.#gathering = setTimeout(() => this.#deliver(), GATHERING_MS);
        this.#answered.push(job.succeed.bind(job, answer));
      } catch (error) {
        job.fail(error);
      }
    }
    this.#draining = false;
    this.#deliver();
  }

  #deliver() {
    clearTimeout(this.#gathering);
    for (const succeed of this.#answered.splice(0)) succeed();
  }

  async #attempt(job: Job): Promise<unknown> {
    try {
      return await this.#run(job, this.#worker ?? this.#start({ core: await this.#core, rest: this.#rest }));
    } catch (error) {
      if (!(error instanceof NeedsRest)) throw error;
      this.#rest = await loadModule(restUrl);
      return this.#attempt(job);
    }
  }

  async #run(job: Job, worker: Worker) {
    const started = performance.now();
    const timer = setInterval(() => {
      const holdsUp = this.#queue.some((next) => next.compiles);
      if (job.signal?.aborted && (job.compiles || holdsUp)) this.#lose(job.signal.reason);
      else if (holdsUp && !job.compiles && performance.now() - started > LONGEST_QUESTION_MS)
        this.#lose(new Error("This took too long, and gave way to a compile."));
    }, PATIENCE_MS);
    try {
      return await job.work((question) => {
        worker.postMessage(question satisfies ToWorker);
        return new Promise((resolve, reject) => {
          this.#waiting = { resolve, reject };
        });
      });
    } finally {
      clearInterval(timer);
    }
  }

  #start(modules: Modules) {
    const worker = new Worker(this.#script, { type: "module" });
    worker.onerror = (event) => this.#lose(new Crash(event.message || "The compiler's worker stopped."));
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if ("crash" in data) this.#lose(new Crash(data.crash));
      else if ("needsRest" in data) this.#lose(new NeedsRest());
      else if ("refusal" in data) this.#waiting?.reject(new Error(data.refusal));
      else this.#waiting?.resolve(data);
    };
    worker.postMessage(modules satisfies ToWorker);
    this.#worker = worker;
    return worker;
  }

  #lose(reason: unknown) {
    this.#worker?.terminate();
    this.#worker = null;
    this.generation += 1;
    this.#waiting?.reject(reason);
  }
}
