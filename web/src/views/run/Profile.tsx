import type { Profile as Counts } from "../../protocol.ts";
import { useStore } from "../../store/hooks.ts";
import { Scroller } from "../../ui/controls.tsx";
import { grouped, heatStyle, percent } from "../../ui/format.ts";
import { Terms } from "../../ui/Terms.tsx";

const MAX_LINES = 12;
/** Less would be shown as 0%. */
const LEAST_SHARE = 0.005;

function Bar({ share }: { share: number }) {
  return <td class="bar" style={heatStyle(share)} />;
}

/** Why the kernel is slow: what the counts say, and apart from them what the model makes of it. */
export function Profile({ profile }: { profile: Counts }) {
  const store = useStore();
  const { bound, units, advice, lines } = profile;
  const most = Math.max(1, ...units.map(([, cycles]) => cycles));
  const total = lines.reduce((sum, { cycles }) => sum + cycles, 0) || 1;
  const hottest = lines
    .filter(({ cycles }) => cycles >= total * LEAST_SHARE)
    .toSorted((a, b) => b.cycles - a.cycles)
    .slice(0, MAX_LINES);
  return (
    <Scroller class="profile">
      <section aria-label="Counted">
        <h3>Counted</h3>
        <ul>
          {advice.map((sentence) => (
            <li>
              <Terms>{sentence}</Terms>
            </li>
          ))}
          {advice.length === 0 && <li>No line wastes cache lines, banks or lanes.</li>}
          <li class="hint">
            <Terms>{`${percent(profile.simd_efficiency)} of the lanes are on. Occupancy is ${percent(profile.occupancy)}, bounded by ${profile.occupancy_bound}.`}</Terms>
          </li>
        </ul>
      </section>
      <section aria-label="Modelled">
        <h3>Modelled cycles on one core</h3>
        <table aria-label="Units">
          <tbody>
            {units.map(([name, cycles]) => (
              <tr aria-current={name === bound}>
                <th scope="row">
                  <Terms>{name}</Terms>
                </th>
                <td>{grouped(cycles)}</td>
                <Bar share={cycles / most} />
                <td>{name === bound && "limits the kernel"}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {hottest.length > 0 && (
        <section aria-label="Hottest lines">
          <h3>Hottest lines</h3>
          <table>
            <tbody>
              {hottest.map(({ file, line, issued, cycles }) => (
                <tr>
                  <th scope="row">
                    <button
                      type="button"
                      class="link"
                      onClick={() => store.select(file ? { sourceLine: line } : { line })}
                    >
                      {file ? `${file}:${line}` : `line ${line}`}
                    </button>
                  </th>
                  <td>{percent(cycles / total)}</td>
                  <Bar share={cycles / total} />
                  <td class="hint">{grouped(issued)} issued</td>
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      )}
    </Scroller>
  );
}
