import { computed, signal } from "@preact/signals";
import type { Code, Comparison, Input, Pair } from "../protocol.ts";
import type { Store } from "./store.ts";
import { asyncEffect } from "./task.ts";
import { sideOf } from "./tour.ts";

/** The pairs to point out. Moves would drown the differences, so they count only where there are none. */
export const notable = ({ differences, moves }: Comparison) => (differences.length > 0 ? differences : moves);

/** What a tour may say of a row of the binary. */
export const MARKS = {
  "≠": "≠ marks what differs.",
  "+": "+ marks where the other side has more.",
  "↕": "↕ marks what has moved.",
};

type Marks = ReadonlyMap<number, keyof typeof MARKS>;

const NO_MARKS: Marks = new Map();

function marksOf(comparison: Comparison, pairs: Pair[]): Marks {
  const own = comparison.differences.length > 0 ? "≠" : "↕";
  const marks = new Map<number, keyof typeof MARKS>();
  for (const index of notable(comparison)) {
    const left = pairs.slice(index).find((pair) => pair.left)?.left;
    if (left) marks.set(left.row, left === pairs[index]?.left ? own : "+");
  }
  return marks;
}

/** Compares the present code with the other side, while Compare or a tour is on show. */
export class Comparer {
  readonly #store: Store;
  readonly #chosen = computed(() => this.#store.content.value.other);
  readonly #tourSide = computed(() => {
    const { tour, input } = this.#store.content.value;
    return tour && sideOf(tour, input);
  });
  readonly #anotherTarget = computed(() => {
    const { catalog, code } = this.#store.compiler;
    // Machine code is for its own target alone.
    if (code.value?.stages.length === 1) return undefined;
    return catalog.value?.targets.find(({ name }) => name !== code.value?.target)?.name;
  });
  /** How the other side departs from the input: as chosen, or else across a tour's switch, or by its target. */
  readonly other = computed((): Partial<Input> => {
    const tour = this.#store.tour.value;
    if (this.#chosen.value) return this.#chosen.value;
    if (tour) {
      const { value = "", code } = tour[this.#tourSide.value === "before" ? "after" : "before"];
      return tour.setting ? { settings: { [tour.setting]: value } } : { text: code?.input.text };
    }
    return this.#anotherTarget.value ? { target: this.#anotherTarget.value } : {};
  });

  readonly #last = signal<{
    code: Code;
    other: Partial<Input>;
    input: Input;
    comparison: Comparison;
    marks: Marks;
  } | null>(null);
  readonly #shown = computed(() => {
    const last = this.#last.value;
    return last?.code === this.#store.compiler.code.value && last.other === this.other.value ? last : null;
  });
  /** Of the code on show and the other side as it is chosen, and of nothing else. */
  readonly comparison = computed(() => this.#shown.value?.comparison ?? null);
  readonly otherInput = computed(() => this.#shown.value?.input ?? null);
  /** In a tour, the rows of the binary that differ from the other side. */
  readonly marks = computed(() => (this.#store.tour.value && this.#shown.value?.marks) || NO_MARKS);
  readonly #isWanted = computed(() => this.#store.tour.value !== null || this.#store.layout.shows("compare"));
  readonly dispose: () => void;

  constructor(store: Store) {
    this.#store = store;
    this.dispose = asyncEffect((abort) => this.#compare(abort), store.notices.fail);
  }

  async #compare(abort: AbortSignal) {
    const { session, compiler, tour } = this.#store;
    const code = compiler.current.value;
    if (!code || !this.#isWanted.value) return;
    const [other, own] = [this.other.value, this.#store.input.peek()];
    if (this.#shown.peek()) return;
    // Other code is compiled as it comes, but for the kernel and the target on show.
    const input = { ...own, target: code.target, ...other, settings: { ...own.settings, ...other.settings } };
    const comparison = await session.ask("compare", input, abort);
    const pairs = tour.peek()?.setting
      ? await session.ask("pairs", { start: 0, count: comparison.total }, abort)
      : [];
    this.#last.value = { code, other, input, comparison, marks: marksOf(comparison, pairs) };
  }
}
