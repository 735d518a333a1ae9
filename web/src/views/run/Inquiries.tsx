import type { Reduction, RunRequest } from "../../protocol.ts";
import { useStore } from "../../store/hooks.ts";
import { openAndRun } from "../../store/sharing.ts";
import { Note } from "../../ui/controls.tsx";
import { counted } from "../../ui/format.ts";

/** Starts the ways to look for the cause of a failure that is the compiler's. */
export function Inquiries() {
  const { shrinking, bisecting, notices } = useStore();
  return (
    <>
      {!shrinking.current.value && (
        <button
          type="button"
          title="Cut the kernel down while it keeps failing in the same way"
          onClick={() => notices.attempt(() => shrinking.start())}
        >
          Shrink
        </button>
      )}
      {!bisecting.current.value?.running && !bisecting.current.value?.state?.verdict && (
        <button
          type="button"
          title="Find the first pass after which the results differ"
          onClick={() => notices.attempt(() => bisecting.start())}
        >
          Bisect
        </button>
      )}
    </>
  );
}

function Shrinking() {
  const store = useStore();
  const { state, running } = store.shrinking.current.value ?? {};
  if (!state && !running) return null;
  const open = ({ reduction: { text }, request }: { reduction: Reduction; request: RunRequest }) =>
    store.notices.attempt(() =>
      openAndRun(store, { input: { ...store.input.value, text }, ...request, origin: "made" }),
    );
  const action =
    running || !state ? (
      <button type="button" onClick={() => store.shrinking.stop()}>
        Stop shrinking
      </button>
    ) : (
      <button type="button" class="primary" onClick={() => open(state)}>
        Open the smaller kernel
      </button>
    );
  return (
    <Note tone="info" actions={action}>
      {state ? (
        <span title={state.reduction.failure}>
          {state.reduction.originalInstructions} → {counted(state.reduction.instructions, "instruction")}
          <span class="hint"> in {counted(state.reduction.attempts, "attempt")}</span>
        </span>
      ) : (
        "Shrinking…"
      )}
    </Note>
  );
}

function Bisecting() {
  const { bisecting } = useStore();
  const { state, running } = bisecting.current.value ?? {};
  if (state?.verdict) {
    // The failure that follows the colon is that of other code than the one on show.
    const parts = state.verdict.replace(/: .*/s, "").split("`");
    return (
      <Note tone="info">
        <span class="capital" title={state.verdict}>
          {parts.map((part, index) => (index % 2 ? <code>{part}</code> : part))}.
        </span>
      </Note>
    );
  }
  const stop = (
    <button type="button" onClick={() => bisecting.stop()}>
      Stop bisecting
    </button>
  );
  return running ? (
    <Note tone="info" actions={stop}>
      Bisecting… {state && `${state.judged} of ${state.passes}`}
    </Note>
  ) : null;
}

/** How far the inquiries have come. Their answers stay for as long as their inputs do. */
export const Answers = () => (
  <>
    <Shrinking />
    <Bisecting />
  </>
);
