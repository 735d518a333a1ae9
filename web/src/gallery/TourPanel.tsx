import { useId } from "preact/hooks";
import { Session } from "../engine/session.ts";
import { MARKS } from "../store/comparer.ts";
import { useAsync, useStore } from "../store/hooks.ts";
import { runToEnd } from "../store/runner.ts";
import { changeTo, type Side, sideOf, type Tour } from "../store/tour.ts";
import { TONE_ICONS, VERDICT_TONES } from "../ui/controls.tsx";
import { classes, counted } from "../ui/format.ts";
import { Icon, IconButton } from "../ui/Icon.tsx";
import { Terms } from "../ui/Terms.tsx";
import { loadTour, TOURS } from "./tours.ts";

/** One side of the switch, with the result of compiling and simulating the kernel that way. */
function SideCard({ tour, side, group }: { tour: Tour; side: Side; group: string }) {
  const store = useStore();
  const { runner } = store;
  const { launch, order, expected, formError } = runner.inputs.value;
  const { label, code } = tour[side];
  const current = store.input.value;
  const input = { ...current, ...changeTo(side, tour, current) };
  const checked = sideOf(tour, current) === side;
  const choose = () =>
    code
      ? store.open({ ...code, launch, order, expected, tour })
      : store.change({ settings: input.settings });

  const { value: result, error } = useAsync(
    (abort) =>
      store.session.awaiting(
        Session.brief(store.engine, async (session) => {
          const { code } = await session.ask("compile", input, abort);
          if (!code) throw new Error("The kernel does not compile.");
          return runToEnd(session, await runner.resolve(await runner.settled(), session), abort);
        }),
      ),
    [JSON.stringify(input), launch, order, expected, formError],
  );
  const kinds = [...new Set(result?.findings.map(({ kind }) => kind))];
  return (
    <label class={classes("side-card", result && VERDICT_TONES[result.verdict])}>
      <span>
        <input type="radio" name={group} checked={checked} onChange={choose} />
        <b class="capital">{side}</b>: {label}
      </span>
      {result ? (
        <>
          <span class="verdict">
            <Icon name={TONE_ICONS[VERDICT_TONES[result.verdict]]} /> {result.sentence}
          </span>
          <span class="hint">
            {kinds.map((kind) => (
              <span key={kind} class="badge">
                {kind}{" "}
              </span>
            ))}
            Simulated: {counted(result.issued, "instruction")} issued, {counted(result.sends, "message")}
          </span>
        </>
      ) : (
        <span class="hint">{error ?? "Simulating…"}</span>
      )}
    </label>
  );
}

export function TourPanel() {
  const store = useStore();
  const group = useId();
  const tour = store.tour.value;
  if (!tour) return null;
  const at = TOURS.findIndex(({ title }) => title === tour.title);
  const next = TOURS[at + 1];
  // Once the reader has gone on to look at something, that gets the room.
  const isBrief = store.layout.tool.value !== null || !store.layout.shows("editor");
  const marks = [...new Set(store.comparer.marks.value.values())];
  const legend = marks.map((mark) => MARKS[mark]).join(" ");
  const run = async () => {
    store.layout.show("run");
    await store.run();
  };
  return (
    <section class={classes("tour", isBrief && "brief")} aria-label="Tour">
      <div class="story">
        <h2>
          <span class="hint">
            {at + 1}/{TOURS.length}
          </span>{" "}
          {tour.title}
        </h2>
        <p class="tale">
          <Terms>{tour.story}</Terms>
        </p>
        <p class="line">
          <span class="hint">{legend}</span>
          <button type="button" onClick={() => store.layout.show("compare")}>
            See both sides
          </button>
          <button type="button" onClick={run}>
            See the run
          </button>
          {next && (
            <button type="button" onClick={() => store.fetch(loadTour(next))}>
              Next tour
            </button>
          )}
        </p>
      </div>
      <div key={tour.title} class="sides" role="radiogroup" aria-label="The fix">
        <SideCard tour={tour} side="before" group={group} />
        <SideCard tour={tour} side="after" group={group} />
      </div>
      <IconButton icon="close" label="End the tour" onClick={() => store.update({ tour: null })} />
    </section>
  );
}
