import { effect, untracked } from "@preact/signals";

/**
 * Like `effect`, for work that takes time: `start` reads signals and begins it, and `abort` fires
 * when they change. Errors go to `fail`, unless the work was given up.
 */
export function asyncEffect(start: (abort: AbortSignal) => Promise<void>, fail: (error: unknown) => void) {
  return effect(() => {
    const controller = new AbortController();
    start(controller.signal).catch((error) => controller.signal.aborted || untracked(() => fail(error)));
    return () => controller.abort();
  });
}
