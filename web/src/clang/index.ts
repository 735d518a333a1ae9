// clang in the page. Nothing is fetched before `loadClang`, `compile` or `bitcodeToText` is called.

import type { Problem, Source, Translation } from "../../../pkg/src/translate.ts";
import { fetchClang, type OnProgress } from "./download.ts";

export { DOWNLOAD_BYTES, isCached } from "./download.ts";
export type { Problem as ClangProblem, Source, Translation };

/** Where the site keeps clang's licence, from its root. */
export const LICENCE_PATH = "clang-LICENSE.txt";

type Clang = Awaited<ReturnType<typeof import("./toolchain.ts").start>>;

/** One load serves all playgrounds of a page, and stops when the last of them gives up. */
interface Load {
  clang: Promise<Clang>;
  stop: AbortController;
  waiting: Set<{ onProgress?: OnProgress }>;
}

let load: Load | undefined;
let loaded: Clang | undefined;

function startLoad(): Load {
  const [stop, waiting] = [new AbortController(), new Set<{ onProgress?: OnProgress }>()];
  const module = fetchClang(stop.signal, (done, total) => {
    for (const { onProgress } of waiting) onProgress?.(done, total);
  });
  // A browser remembers a failed import for good, so it waits until the connection has proved itself.
  const clang = module.then(async (module) => (await import("./toolchain.ts")).start(module));
  return { clang, stop, waiting };
}

export const isLoaded = () => loaded !== undefined;

/** Rejects if the download fails or the signal stops it. It can then be called again. */
export async function loadClang({
  signal,
  onProgress,
}: {
  signal?: AbortSignal;
  onProgress?: OnProgress;
} = {}) {
  signal?.throwIfAborted();
  if (loaded) return loaded;
  load ??= startLoad();
  const [{ clang, stop, waiting }, waiter] = [load, { onProgress }];
  waiting.add(waiter);
  const stopped = new Promise<never>((_, reject) => {
    signal?.addEventListener("abort", reject, { signal: stop.signal });
  });
  try {
    loaded = await Promise.race([clang, stopped]);
    return loaded;
  } catch (cause) {
    signal?.throwIfAborted();
    throw new Error(`clang could not be loaded: ${cause instanceof Error ? cause.message : cause}`, {
      cause,
    });
  } finally {
    waiting.delete(waiter);
    if (waiting.size === 0) {
      stop.abort();
      load = undefined;
    }
  }
}

/** Faulty source, a time-out and a crash all resolve, with an error among the problems. */
export async function compile(source: Source, target: string, signal?: AbortSignal): Promise<Translation> {
  return (await loadClang({ signal })).compile(source, target, signal);
}

export async function bitcodeToText(bitcode: Uint8Array, signal?: AbortSignal): Promise<Translation> {
  return (await loadClang({ signal })).bitcodeToText(bitcode, signal);
}
