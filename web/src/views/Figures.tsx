import { useState } from "preact/hooks";
import { Session } from "../engine/session.ts";
import type { Figures, Input, Verdict } from "../protocol.ts";
import { useAnswer, useAsync, useStore } from "../store/hooks.ts";
import { runToEnd } from "../store/runner.ts";
import { Scroller } from "../ui/controls.tsx";
import { grouped } from "../ui/format.ts";

const FIGURES: (keyof Figures)[] = ["instructions", "bytes", "registers", "spills", "cycles"];

const signed = (change: number) =>
  change === 0 ? "=" : `${change > 0 ? "+" : "−"}${grouped(Math.abs(change))}`;

const Heading = ({ first }: { first: string }) => (
  <thead>
    <tr>
      {[first, "SIMD", ...FIGURES].map((name) => (
        <th>{name}</th>
      ))}
    </tr>
  </thead>
);

function TargetRow({ target }: { target: string }) {
  const current = useStore().compiler.code.value?.target === target;
  const { value, error } = useAnswer("figures", target);
  const figures = value?.figures;
  return (
    <tr aria-current={current}>
      <th scope="row">{target}</th>
      <td>{value?.simd}</td>
      {figures ? (
        FIGURES.map((name) => <td>{grouped(figures[name])}</td>)
      ) : (
        <td colSpan={FIGURES.length} class="refusal">
          {value?.refusal ?? error ?? "…"}
        </td>
      )}
    </tr>
  );
}

const RUN_FIGURES = ["issued", "sends", "cycles"] as const;

const VERDICTS: Record<Verdict, string> = {
  right: "passes",
  doubtful: "doubtful",
  failed: "fails",
  unchecked: "unchecked",
};

/** Both sides, each run on the launch in a session of its own. */
function RunFigures() {
  const { engine, runner, comparer, input } = useStore();
  const [other, inputs] = [comparer.otherInput.value, runner.inputs.value];
  const [asked, setAsked] = useState<unknown[]>([]);
  const isAsked = asked[0] === other && asked[1] === inputs;
  const { value, error } = useAsync(
    (abort) => {
      if (!isAsked || !other) return null;
      const run = async (side: Input) => {
        const request = await runner.resolve(await runner.settled());
        return Session.brief(engine, async (session) => {
          await session.ask("compile", side, abort);
          return runToEnd(session, request, abort);
        });
      };
      return Promise.all([run(input.value), run(other)]);
    },
    [isAsked],
  );
  if (!isAsked)
    return (
      <button type="button" onClick={() => setAsked([other, inputs])}>
        Run both
      </button>
    );
  if (!value) return <p class="hint">{error ?? "Running…"}</p>;
  const [left, right] = value;
  return (
    <table aria-label="Both runs">
      <thead>
        <tr>
          {["run", ...RUN_FIGURES, "limit", "result"].map((name) => (
            <th>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {Object.entries({ left, right }).map(([name, run]) => (
          <tr>
            <th scope="row">{name}</th>
            {RUN_FIGURES.map((figure) => (
              <td>{run[figure] === null ? "stopped" : grouped(run[figure])}</td>
            ))}
            <td>{run.profile.bound}</td>
            <td title={run.sentence}>{VERDICTS[run.verdict]}</td>
          </tr>
        ))}
        <tr class="changes">
          <th scope="row">change</th>
          {RUN_FIGURES.map((name) => (
            <td>{right[name] !== null && left[name] !== null && signed(right[name] - left[name])}</td>
          ))}
        </tr>
      </tbody>
    </table>
  );
}

/** The figures of both sides of a comparison, with the changes, and those of every target. */
export function FigureTables() {
  const { compiler, comparer } = useStore();
  const [left, right] = [compiler.code.value, comparer.comparison.value?.right.code];
  return (
    <Scroller class="all-targets">
      {left && right && (
        <table aria-label="Both sides">
          <Heading first="side" />
          <tbody>
            {Object.entries({ left, right }).map(([name, { simd, figures }]) => (
              <tr>
                <th scope="row">{name}</th>
                <td>{simd}</td>
                {FIGURES.map((name) => (
                  <td>{grouped(figures[name])}</td>
                ))}
              </tr>
            ))}
            <tr class="changes">
              <th scope="row">change</th>
              <td />
              {FIGURES.map((name) => (
                <td>{signed(right.figures[name] - left.figures[name])}</td>
              ))}
            </tr>
          </tbody>
        </table>
      )}
      {left?.notRunnable === null && right?.notRunnable === null && <RunFigures />}
      {left && left.stages.length > 1 && (
        <table aria-label="Every generation">
          <Heading first="target" />
          <tbody>
            {compiler.catalog.value?.targets.map(({ name }) => (
              <TargetRow key={name} target={name} />
            ))}
          </tbody>
        </table>
      )}
      <p class="hint">Cycles are a model's estimate. Outside a run, they count each block once.</p>
    </Scroller>
  );
}
