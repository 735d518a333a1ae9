import type { Exit, Invocation, Runner } from "../../../pkg/src/translate.ts";
import type { Toolchain } from "./wasi.ts";
import workerUrl from "./worker.ts?worker&url";

/** How long a run that nobody wants any more may go on before its worker is replaced. */
const PATIENCE_MS = 200;

/** A worker must be of its page's origin, so an embed on another site starts one that imports ours. */
function startWorker() {
  const url = new URL(workerUrl, import.meta.url);
  const importer = () => new Blob([`import ${JSON.stringify(url)};`], { type: "text/javascript" });
  return new Worker(url.origin === location.origin ? url : URL.createObjectURL(importer()), {
    type: "module",
  });
}

/** Runs clang in a worker, one invocation at a time. A worker that is late or crashes is replaced. */
export class ClangWorker {
  readonly #toolchain: Toolchain;
  #worker: Worker | null = null;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(toolchain: Toolchain) {
    this.#toolchain = toolchain;
  }

  /** Its runs reject once the signal is aborted. */
  runner(signal?: AbortSignal): Runner {
    return (invocation, seconds) => {
      const exit = this.#queue.then(() => this.#run(invocation, seconds, signal));
      this.#queue = exit.catch(() => {});
      return exit;
    };
  }

  async #run(invocation: Invocation, seconds: number, signal?: AbortSignal) {
    signal?.throwIfAborted();
    this.#worker ??= startWorker();
    const worker = this.#worker;
    const timers: ReturnType<typeof setTimeout>[] = [];
    const ended = new AbortController();
    const exit = await new Promise<Exit | "late" | "crashed" | "lost">((resolve) => {
      const giveUpIn = (milliseconds: number) => timers.push(setTimeout(resolve, milliseconds, "late"));
      giveUpIn(1000 * seconds);
      signal?.addEventListener("abort", () => giveUpIn(PATIENCE_MS), { signal: ended.signal });
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = () => resolve("lost");
      worker.postMessage([this.#toolchain, invocation]);
    });
    ended.abort();
    timers.forEach(clearTimeout);
    if (typeof exit === "string") {
      worker.terminate();
      this.#worker = null;
    }
    signal?.throwIfAborted();
    if (exit === "lost") throw new Error("clang's worker could not be started. Check the connection.");
    return exit;
  }
}
