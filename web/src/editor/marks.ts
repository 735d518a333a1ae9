import {
  type Extension,
  type Range,
  RangeSet,
  type RangeValue,
  StateEffect,
  StateField,
  type Text,
} from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter } from "@codemirror/view";
import type { Hover, LineProfile, Problem, TextRange } from "../protocol.ts";
import { heatStyle, percent } from "../ui/format.ts";

/** Marks that are set from outside, and that move with the text until they are set again. */
function layer<Mark extends RangeValue>(provide: (field: StateField<RangeSet<Mark>>) => Extension) {
  const set = StateEffect.define<Range<Mark>[]>();
  const field = StateField.define<RangeSet<Mark>>({
    create: () => RangeSet.empty,
    update(marks, { changes, effects }) {
      const effect = effects.findLast((candidate) => candidate.is(set));
      return effect ? RangeSet.of(effect.value, true) : marks.map(changes);
    },
    provide,
  });
  return { set, field };
}

type Layer<Mark extends RangeValue> = ReturnType<typeof layer<Mark>>;

/** Sets marks once a frame, since each update of the editor makes the browser lay the page out. */
export class Marker {
  readonly #view: EditorView;
  readonly #due = new Map<unknown, (doc: Text) => StateEffect<unknown>>();

  constructor(view: EditorView) {
    this.#view = view;
  }

  set<Mark extends RangeValue>({ set }: Layer<Mark>, marksIn: (doc: Text) => Range<Mark>[]) {
    if (this.#due.size === 0) requestAnimationFrame(() => this.flush());
    this.#due.set(set, (doc) => set.of(marksIn(doc)));
  }

  flush() {
    const effects = [...this.#due.values()].map((effect) => effect(this.#view.state.doc));
    this.#due.clear();
    if (effects.length > 0) this.#view.dispatch({ effects });
  }
}

const decorations = () => layer<Decoration>((field) => EditorView.decorations.from(field));

export const tints = decorations();
export const selectedLines = decorations();
export const occurrences = decorations();
export const problems = decorations();
export const heat = layer<GutterMarker>((field) => gutter({ markers: ({ state }) => state.field(field) }));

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

class Share extends GutterMarker {
  readonly #share: number;

  constructor(share: number) {
    super();
    this.#share = share;
  }

  override toDOM() {
    const bar = Object.assign(document.createElement("span"), {
      className: "heat",
      title: "This line's share of the last run's cycles",
      textContent: percent(this.#share),
    });
    bar.style.cssText = heatStyle(this.#share);
    return bar;
  }
}

/** Each line's share of the cycles, as a bar before it. */
export function heatMarks(doc: Text, lines: LineProfile[]) {
  const total = lines.reduce((sum, { cycles }) => sum + cycles, 0) || 1;
  return lines
    .filter(({ line, cycles }) => line >= 1 && line <= doc.lines && cycles >= total / 100)
    .map(({ line, cycles }) => new Share(cycles / total).range(doc.line(line).from));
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
