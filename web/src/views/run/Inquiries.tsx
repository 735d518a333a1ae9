import type { Reduction, RunRequest } from "../../protocol.ts";
import { useStore } from "../../store/hooks.ts";
import { openAndRun } from "../../store/sharing.ts";
import { counted } from "../../ui/format.ts";

/** Cuts a failing kernel down. */
function Shrink() {
  const store = useStore();
  const { state, running } = store.shrinking.current.value ?? {};
  const open = ({ reduction: { text }, request }: { reduction: Reduction; request: RunRequest }) =>
    store.notices.attempt(() =>
      openAndRun(store, { input: { ...store.input.value, text }, ...request, origin: "made" }),
    );
  return (
    <span class="field">
      {state && (
        <span role="status" title={state.reduction.failure}>
          {state.reduction.originalInstructions} → {counted(state.reduction.instructions, "instruction")}
          <span class="hint"> in {counted(state.reduction.attempts, "attempt")}</span>
        </span>
      )}
      {running ? (
        <button type="button" onClick={() => store.shrinking.stop()}>
          Stop shrinking
        </button>
      ) : state ? (
        <button type="button" class="primary" onClick={() => open(state)}>
          Open the smaller kernel
        </button>
      ) : (
        <button
          type="button"
          title="Cut the kernel down while it keeps failing in the same way"
          onClick={() => store.notices.attempt(() => store.shrinking.start())}
        >
          Shrink
        </button>
      )}
    </span>
  );
}

/** Names the first pass after which the results differ. */
function Bisect() {
  const store = useStore();
  const { state, running } = store.bisecting.current.value ?? {};
  if (state?.verdict)
    return (
      <span role="status" class="capital">
        {state.verdict}.
      </span>
    );
  return running ? (
    <button type="button" onClick={() => store.bisecting.stop()}>
      Stop bisecting {state && `(${state.judged} of ${state.passes})`}
    </button>
  ) : (
    <button
      type="button"
      title="Find the first pass after which the results differ"
      onClick={() => store.notices.attempt(() => store.bisecting.start())}
    >
      Bisect
    </button>
  );
}

/** The ways to look for the cause of a failure that is the compiler's. */
export const Inquiries = () => (
  <>
    <Shrink />
    <Bisect />
  </>
);
