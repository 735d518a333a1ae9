import { useStore } from "../../store/hooks.ts";
import { FileButton, Note } from "../../ui/controls.tsx";
import { counted } from "../../ui/format.ts";
import { Icon } from "../../ui/Icon.tsx";
import { Pane } from "../parts.tsx";
import { Launch } from "./Launch.tsx";
import { Results } from "./Results.tsx";
import { Shrink } from "./Shrink.tsx";
import { Stepper } from "./Stepper.tsx";

const LAST_SEED = 2 ** 32 - 1;

function Controls() {
  const { runner, compiler, notices } = useStore();
  const [code, progress, result] = [compiler.code.value, runner.progress.value, runner.result.value];
  const setExpected = (text: string | null) => {
    runner.expected.value = text;
    runner.reset();
  };
  return (
    <>
      <button
        type="button"
        class="primary"
        disabled={compiler.stale.value}
        onClick={() => (progress ? runner.reset() : code && runner.start(code))}
      >
        <Icon name={progress ? "stop" : "play"} /> {progress ? "Stop" : "Run"}
      </button>
      <label class="field" title="A seed that shuffles the threads and the groups">
        Order
        <input
          type="number"
          min={0}
          max={LAST_SEED}
          placeholder="default"
          class="seed"
          value={runner.order.value ?? ""}
          onInput={({ currentTarget: { valueAsNumber: seed } }) => {
            runner.order.value = Number.isNaN(seed) ? null : Math.min(LAST_SEED, Math.abs(Math.trunc(seed)));
            runner.reset();
          }}
        />
      </label>
      {runner.expected.value === null ? (
        <FileButton
          label="Open expected results"
          onFile={(file) => notices.attempt(async () => setExpected(await file.text()))}
        />
      ) : (
        <button type="button" onClick={() => setExpected(null)}>
          Forget expected results
        </button>
      )}
      {progress && <progress aria-label="Progress" value={progress.fraction} />}
      <span class="hint">
        {progress && `${counted(progress.issued, "instruction")} so far`}
        {result &&
          [
            counted(result.threads, "thread"),
            `${counted(result.issued, "instruction")} issued`,
            counted(result.sends, "message"),
            `about ${counted(result.cycles, "cycle")}`,
          ].join(" · ")}
      </span>
      {result?.failed && code && code.stages.length > 1 && <Shrink />}
    </>
  );
}

/** Runs the binary in the simulator. */
export function Run() {
  const { runner, compiler } = useStore();
  const [result, error] = [runner.result.value, runner.error.value];
  if (compiler.code.value?.runnable === false) {
    return (
      <Pane view="run">
        <Note tone="info">
          Bare machine code says nothing of its arguments, so it cannot be run. A kernel image can.
        </Note>
      </Pane>
    );
  }
  return (
    <Pane view="run" controls={<Controls />}>
      <div class="run">
        <Launch />
        <div class="results">
          {error && <Note tone="error">{error}</Note>}
          {result ? (
            <Results result={result} />
          ) : (
            <p class="empty hint">
              Run the binary in the simulator, and its results will stand here beside the interpreter's.
            </p>
          )}
        </div>
        {result && <Stepper threads={result.threads} />}
      </div>
    </Pane>
  );
}
