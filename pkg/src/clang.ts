// Runs the optional package @yowasp/clang in a thread of Node's, which can be stopped.

import type { Exit, Runner } from "./translate.js";

interface Thread {
  postMessage(value: unknown): void;
  once(event: "message" | "error", listener: (value: unknown) => void): void;
  removeAllListeners(event: "message" | "error"): void;
  unref(): void;
  terminate(): void;
}

interface NodeProcess {
  getBuiltinModule(name: "node:worker_threads"): { Worker: new (url: URL) => Thread };
}

const THREAD = "./clang-thread.js";
const NO_CLANG = "OpenCL C needs Node and the package @yowasp/clang: npm install @yowasp/clang";

let thread: Thread | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** The thread's next message. The timer also keeps Node alive meanwhile. */
async function answer(from: Thread, seconds: number) {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const value = await new Promise((resolve) => {
    timer = setTimeout(resolve, 1000 * seconds, "late");
    from.once("message", resolve);
    from.once("error", () => resolve("crashed"));
  });
  clearTimeout(timer);
  // Node has listeners of its own for other events, without which no further message would come.
  from.removeAllListeners("message");
  from.removeAllListeners("error");
  from.unref();
  if (typeof value === "string") from.terminate();
  return value as Exit | "late" | "crashed";
}

async function start() {
  const threads = (globalThis as { process?: NodeProcess }).process?.getBuiltinModule("node:worker_threads");
  const started = threads && new threads.Worker(new URL(THREAD, import.meta.url));
  if (!started || typeof (await answer(started, 120)) === "string") throw new Error(NO_CLANG);
  return started;
}

export const runner: Runner = (invocation, seconds) => {
  const exit = queue.then(async () => {
    thread ??= await start();
    thread.postMessage(invocation);
    const exit = await answer(thread, seconds);
    if (typeof exit === "string") thread = undefined;
    return exit;
  });
  queue = exit.catch(() => {});
  return exit;
};
