import type { Figures } from "../protocol.ts";
import { useAnswer, useStore } from "../store/hooks.ts";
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
      <p class="hint">Cycles are the model's estimate for one pass through every block.</p>
    </Scroller>
  );
}
