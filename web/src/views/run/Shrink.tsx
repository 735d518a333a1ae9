import { useLayoutEffect, useState } from "preact/hooks";
import { Session } from "../../engine/session.ts";
import type { Reduction, RunRequest } from "../../protocol.ts";
import { useStore } from "../../store/hooks.ts";
import { loadAndRun } from "../../store/sharing.ts";
import { counted } from "../../ui/format.ts";

/** Cuts a failing kernel down, in a session of its own so that the run on show stays. */
export function Shrink() {
  const store = useStore();
  const [controller, setController] = useState<AbortController | null>(null);
  const [best, setBest] = useState<{ reduction: Reduction; request: RunRequest } | null>(null);
  useLayoutEffect(() => () => controller?.abort(), [controller]);

  async function shrink(session: Session) {
    const running = new AbortController();
    setController(running);
    try {
      const { code, kernels } = await session.ask("compile", store.input.value);
      const request = await store.runner.request(
        code?.kernel ?? store.input.value.kernel ?? kernels[0],
        session,
      );
      let reduction = await session.ask("start_reduce", request);
      while (!running.signal.aborted) {
        setBest({ reduction, request });
        if (reduction.done) break;
        reduction = await session.ask("continue_reduce", null);
      }
    } finally {
      setController(null);
    }
  }

  function open({ text }: Reduction, { launch, order }: RunRequest) {
    store.notices.attempt(() =>
      loadAndRun(store, { input: { ...store.input.value, text }, launch, order, made: true }),
    );
  }

  return (
    <span class="field">
      {best && (
        <span role="status" title={best.reduction.failure}>
          {best.reduction.originalInstructions} → {counted(best.reduction.instructions, "instruction")}
          <span class="hint"> in {counted(best.reduction.attempts, "attempt")}</span>
        </span>
      )}
      {controller ? (
        <button type="button" onClick={() => controller.abort()}>
          Stop shrinking
        </button>
      ) : best ? (
        <button type="button" class="primary" onClick={() => open(best.reduction, best.request)}>
          Open the smaller kernel
        </button>
      ) : (
        <button
          type="button"
          title="Cut the kernel down while it keeps failing in the same way"
          onClick={() => store.notices.attempt(() => Session.brief(store.engine, shrink))}
        >
          Shrink
        </button>
      )}
    </span>
  );
}
