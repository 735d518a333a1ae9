import type { TargetedMouseEvent } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Size, useSize } from "./size.ts";

export interface Painter extends Size {
  context: CanvasRenderingContext2D;
  /** Paints from now on in the theme's colour of this name. */
  use(colour: string, alpha?: number): void;
}

interface Props {
  label: string;
  paint(painter: Painter): void;
  onPoint?(x: number, y: number): void;
  onPick?(x: number, y: number): void;
}

/** A canvas that fills its box, and is painted again for a new `paint`, size or theme. */
export function Canvas({ label, paint, onPoint, onPick }: Props) {
  const ref = useRef<HTMLCanvasElement>(null);
  const size = useSize(ref);

  function repaint() {
    const canvas = ref.current;
    const context = canvas?.getContext("2d");
    if (!canvas || !context || size.width === 0) return;
    canvas.width = size.width * devicePixelRatio;
    canvas.height = size.height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(canvas);
    context.font = `10px ${style.fontFamily}`;
    context.textBaseline = "middle";
    const colours = new Map<string, string>();
    const use = (name: string, alpha = 1) => {
      if (!colours.has(name)) {
        // Only a real property resolves `light-dark()`.
        canvas.style.caretColor = `var(--${name})`;
        colours.set(name, style.caretColor);
      }
      context.fillStyle = context.strokeStyle = colours.get(name) ?? "";
      context.globalAlpha = alpha;
    };
    paint({ context, use, ...size });
  }
  useLayoutEffect(repaint, [paint, size]);

  const at = (handler: Props["onPick"]) => (event: TargetedMouseEvent<HTMLCanvasElement>) =>
    handler?.(event.offsetX, event.offsetY);
  // The style sheet gives `color` a transition, whose end tells of a new theme.
  return (
    <canvas
      ref={ref}
      role="img"
      aria-label={label}
      onTransitionEnd={repaint}
      onMouseMove={at(onPoint)}
      onClick={at(onPick)}
    />
  );
}

/** A round step between the ticks of an axis, at least `least` and at least 1. */
export function tickStep(least: number) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, least)));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}
