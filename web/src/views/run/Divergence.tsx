import { useCallback, useRef } from "preact/hooks";
import { useAnswer, useStore } from "../../store/hooks.ts";
import { Canvas, type Painter } from "../../ui/Canvas.tsx";

/** A thread's lanes by its steps. A gap is a lane that waits while others run. */
export function Divergence({
  thread,
  step,
  onPick,
}: {
  thread: number;
  step: number;
  onPick(step: number): void;
}) {
  const { compiler, runner } = useStore();
  const masks = useAnswer("lane_masks", thread, runner.result.value).value;
  const lanes = compiler.code.value?.simd ?? 16;
  const stepWidth = useRef(1);
  const paint = useCallback(
    ({ context, use, width, height }: Painter) => {
      if (!masks) return;
      const [across, down] = [width / masks.length, height / lanes];
      stepWidth.current = across;
      use("accent", 0.6);
      for (let first = 0, end = 1; first < masks.length; first = end++) {
        while (masks[end] === masks[first]) end++;
        for (let lane = 0; lane < lanes; lane++)
          if (((masks[first] ?? 0) >>> lane) & 1)
            context.fillRect(first * across, lane * down, (end - first) * across, down * 0.8);
      }
      use("ink", across > 4 ? 0.3 : 1);
      context.fillRect(step * across, 0, Math.max(2, across), height);
    },
    [masks, lanes, step],
  );
  return (
    <div
      class="divergence"
      title="Lanes downwards, and steps across. A gap is a lane that is off, and the grey bar is this step."
    >
      <Canvas
        label="The lanes that are on at each step"
        paint={paint}
        onPick={(x) => onPick(Math.floor(x / stepWidth.current))}
      />
    </div>
  );
}
