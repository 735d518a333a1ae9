import { useStore } from "../../store/hooks.ts";
import { FileButton, Note } from "../../ui/controls.tsx";
import { counted } from "../../ui/format.ts";
import { Icon } from "../../ui/Icon.tsx";
import { Terms } from "../../ui/Terms.tsx";
import { Pane } from "../parts.tsx";
import { Answers, Inquiries } from "./Inquiries.tsx";
import { Launch, useLaunch } from "./Launch.tsx";
import { Results } from "./Results.tsx";
import { Stepper } from "./Stepper.tsx";

const LAST_SEED = 2 ** 32 - 1;

function Controls({ isOwnLaunch }: { isOwnLaunch: boolean }) {
  const store = useStore();
  const { runner, launcher, notices } = store;
  const [progress, result] = [runner.progress.value, runner.result.value];
  const { order, expected } = runner.inputs.value;
  return (
    <>
      <button
        type="button"
        class="primary"
        disabled={store.stale.value}
        onClick={() => (progress ? runner.forget() : store.run())}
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
          value={order ?? ""}
          onInput={({ currentTarget: { valueAsNumber: seed } }) => {
            store.update({
              order: Number.isNaN(seed) ? null : Math.min(LAST_SEED, Math.abs(Math.trunc(seed))),
            });
          }}
        />
      </label>
      {expected === null || !isOwnLaunch ? (
        <FileButton
          disabled={store.stale.value}
          label="Open expected results"
          onFile={(file) => notices.attempt(() => launcher.expect(file))}
        />
      ) : (
        <button type="button" onClick={() => store.update({ expected: null })}>
          Forget expected results
        </button>
      )}
      {progress && <progress aria-label="Progress" value={progress.fraction} />}
      {result?.blamesCompiler && <Inquiries />}
      <span class="hint">
        {progress && `${counted(progress.issued, "instruction")} so far`}
        {result && (
          <Terms>
            {[
              counted(result.threads, "thread"),
              `${counted(result.issued, "instruction")} issued`,
              counted(result.sends, "message"),
              result.cycles === null ? "stopped" : `about ${counted(result.cycles, "cycle")}`,
            ].join(" · ")}
          </Terms>
        )}
      </span>
    </>
  );
}

/** Runs the binary in the simulator. */
export function Run() {
  const { runner, compiler } = useStore();
  const [result, error] = [runner.result.value, runner.error.value];
  const launch = useLaunch();
  const refusal = compiler.code.value?.notRunnable;
  if (refusal) {
    return (
      <Pane view="run">
        <Note tone="info">This cannot be run: {refusal}.</Note>
      </Pane>
    );
  }
  return (
    <Pane view="run" controls={<Controls isOwnLaunch={!launch.isStandIn} />}>
      <div class="run">
        <Launch {...launch} />
        <div class="results">
          {error && <Note tone="error">{error}</Note>}
          <Answers />
          {result ? (
            <Results result={result} isProposal={runner.inputs.value.launch === null || launch.isStandIn} />
          ) : (
            <p class="empty hint">
              {runner.stale.value
                ? "The kernel or its launch has changed since the last run. Run it again."
                : "Run the binary in the simulator, and its results will stand here beside the interpreter's."}
            </p>
          )}
        </div>
        {result && <Stepper threads={result.threads} />}
      </div>
    </Pane>
  );
}
