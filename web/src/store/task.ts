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

/** Waits, unless the work is given up first. */
export function pause(milliseconds: number, abort: AbortSignal) {
  return new Promise<void>((resolve, reject) => {
    const timer = setTimeout(resolve, milliseconds);
    abort.addEventListener("abort", () => {
      clearTimeout(timer);
      reject(abort.reason);
    });
  });
}
