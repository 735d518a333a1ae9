import { type ComponentChildren, Fragment, type TargetedPointerEvent } from "preact";
import { useRef, useState } from "preact/hooks";
import { clamp, classes } from "./format.ts";

export interface Part {
  name: string;
  weight: number;
  /** A hidden part stays mounted, so that it keeps its scroll position and its history. */
  hidden?: boolean;
  content: ComponentChildren;
}

const LEAST_SHARE = 0.12;
const KEY_STEP = 0.05;

/** Parts in a row or a column, with a handle between each two that the pointer or the arrow keys move. */
export function Split({ direction, parts }: { direction: "row" | "column"; parts: Part[] }) {
  const root = useRef<HTMLDivElement>(null);
  const [weights, setWeights] = useState<Record<string, number>>({});
  const weightOf = (part: Part) => weights[part.name] ?? part.weight;
  const shown = parts.filter((part) => !part.hidden);
  const total = shown.reduce((sum, part) => sum + weightOf(part), 0);
  const across = direction === "row";

  function handle(before: Part, after: Part) {
    const pair = weightOf(before) + weightOf(after);
    const share = weightOf(before) / pair;
    const setShare = (wanted: number) => {
      const weight = pair * clamp(wanted, LEAST_SHARE, 1 - LEAST_SHARE);
      setWeights({ ...weights, [before.name]: weight, [after.name]: pair - weight });
    };
    const drag = (event: TargetedPointerEvent<HTMLElement>) => {
      if (!root.current || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
      const own = event.currentTarget.getBoundingClientRect();
      const moved = across
        ? (event.clientX - own.x) / root.current.clientWidth
        : (event.clientY - own.y) / root.current.clientHeight;
      setShare(share + (moved * total) / pair);
    };
    return (
      <hr
        class="handle"
        tabIndex={0}
        aria-label={`Resize ${before.name}`}
        aria-orientation={across ? "vertical" : "horizontal"}
        aria-valuenow={Math.round(share * 100)}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
        onDblClick={() => setWeights({})}
        onKeyDown={({ key }) => {
          if (key === "ArrowLeft" || key === "ArrowUp") setShare(share - KEY_STEP);
          if (key === "ArrowRight" || key === "ArrowDown") setShare(share + KEY_STEP);
        }}
      />
    );
  }

  return (
    <div ref={root} class={classes("split", across ? "across" : "down")}>
      {parts.map((part) => {
        const before = shown[shown.indexOf(part) - 1];
        return (
          <Fragment key={part.name}>
            {before && handle(before, part)}
            <div class="part" hidden={part.hidden} style={{ flexGrow: weightOf(part) / total }}>
              {part.content}
            </div>
          </Fragment>
        );
      })}
    </div>
  );
}
