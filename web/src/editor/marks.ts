import { type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Hover, LineProfile, Problem, TextRange } from "../protocol.ts";
import { heatStyle, percent } from "../ui/format.ts";

/** Decorations that are set from outside, and that move with the text until they are set again. */
function layer() {
  const set = StateEffect.define<Range<Decoration>[]>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(marks, { changes, effects }) {
      const effect = effects.findLast((candidate) => candidate.is(set));
      return effect ? Decoration.set(effect.value, true) : marks.map(changes);
    },
    provide: (self) => EditorView.decorations.from(self),
  });
  return { set, field };
}

export const tints = layer();
export const heat = layer();
export const selectedLines = layer();
export const occurrences = layer();
export const problems = layer();

/** The editor compares decorations much faster when they are the very same. */
const lineDecorations: Record<string, Decoration> = {};

function lineDecoration(name: string) {
  lineDecorations[name] ??= Decoration.line({ class: name });
  return lineDecorations[name];
}

export const lineMarks = (doc: Text, lines: number[], classOf: (line: number) => string) =>
  lines
    .filter((line) => line >= 1 && line <= doc.lines)
    .map((line) => lineDecoration(classOf(line)).range(doc.line(line).from));

/** Each line's cycles, as a bar at its end. */
export function heatMarks(doc: Text, lines: LineProfile[]) {
  const total = lines.reduce((sum, { cycles }) => sum + cycles, 0) || 1;
  return lines
    .filter(({ line, cycles }) => line <= doc.lines && cycles >= total / 100)
    .map(({ line, cycles }) => {
      const attributes = {
        class: "hot",
        "data-share": percent(cycles / total),
        style: heatStyle(cycles / total),
      };
      return Decoration.line({ attributes }).range(doc.line(line).from);
    });
}

export const within = (doc: Text, { from, to }: TextRange) => ({
  from: Math.min(from, doc.length),
  to: Math.min(to, doc.length),
});

/** A problem that lies between two characters, as a missing operand does, marks its whole line. */
export const problemMarks = (doc: Text, found: Problem[]) =>
  found.flatMap(({ place, level }) => {
    if (!place) return [];
    const range = within(doc, place.range);
    const { from, to } = range.from < range.to ? range : doc.lineAt(range.from);
    return from < to ? Decoration.mark({ class: `problem ${level}` }).range(from, to) : [];
  });

export const occurrenceMarks = (doc: Text, hover: Hover | null) =>
  (["definitions", "uses"] as const).flatMap((kind) =>
    (hover?.[kind] ?? [])
      .map(({ range }) => within(doc, range))
      .filter(({ from, to }) => from < to)
      .map(({ from, to }) => Decoration.mark({ class: kind }).range(from, to)),
  );
