import { batch, computed, effect, signal } from "@preact/signals";
import type { Engine } from "../engine/engine.ts";
import { Session } from "../engine/session.ts";
import type { Tour } from "../gallery/tours.ts";
import type { Draft } from "../page/shelf.ts";
import type { Code, Comparison, Input, Related, Selection, State } from "../protocol.ts";
import { Compiler } from "./compiler.ts";
import type { Layout } from "./layout.ts";
import { Notices } from "./notices.ts";
import { Runner } from "./runner.ts";
import { asyncEffect } from "./task.ts";
import { decodeView } from "./view.ts";

export const BINARY = "binary";
export const SELECTED = "selection";

export const plainInput = (text: string): Input => ({
  text,
  target: "skl",
  kernel: null,
  simd: null,
  settings: {},
});

/** The pairs to point out. Moves would drown the differences, so they count only where there are none. */
export const notable = ({ differences, moves }: Comparison) => (differences.length > 0 ? differences : moves);

/** What can be loaded into a playground: a link's state, an example, a draft or a file. */
export type Document = Pick<State, "input"> &
  Partial<State> & {
    /** Its launch came with an example. */
    sample?: boolean;
    /** The address bar holds it. */
    linked?: boolean;
    /** The page made it, by a patch or by shrinking, so it exists nowhere else. */
    made?: boolean;
    tour?: Tour;
    draft?: Draft;
  };

/** All the state of one playground. */
export class Store {
  readonly engine: Engine;
  readonly layout: Layout;
  readonly session: Session;
  readonly compiler: Compiler;
  readonly runner: Runner;
  readonly notices = new Notices();

  readonly input = signal(plainInput(""));
  /** The document as it was loaded, before any edit. */
  readonly loaded = signal<Document>({ input: this.input.value });
  readonly tour = signal<Tour | null>(null);

  readonly selection = signal<Selection | null>(null);
  /** The selection's counterparts in each view. */
  readonly related = signal<Related | null>(null);
  /** The Binary pane shows the bits of the selected instruction. */
  readonly inspecting = signal(false);

  readonly wantedStage = signal(SELECTED);
  readonly wantedGraphStage = signal(BINARY);
  /** The stage that Selected instructions lists. */
  readonly stage = computed(() => this.#existing(this.wantedStage.value));
  /** The stage, and its block, that the graph and the timeline draw. A null block is the largest. */
  readonly graphStage = computed(() => this.#existing(this.wantedGraphStage.value));
  readonly block = signal<number | null>(null);

  /** How the other side of a comparison departs from the input. */
  readonly other = signal<Partial<Input> | null>(null);
  /** That, or until the user chooses: the far side of a tour's switch, or another target. */
  readonly otherSide = computed((): Partial<Input> => {
    const [tour, { target, settings }] = [this.tour.value, this.input.value];
    if (this.other.value) return this.other.value;
    if (!tour)
      return { target: this.compiler.catalog.value?.targets.find(({ name }) => name !== target)?.name };
    const side = settings[tour.setting] === tour.before.value ? tour.after : tour.before;
    return { settings: { [tour.setting]: side.value } };
  });
  readonly comparison = signal<Comparison | null>(null);
  /** In a tour, the rows of the binary that differ from the other side. */
  readonly differing = signal<ReadonlySet<number>>(new Set());

  /** The selected row of the binary: the very one if that was picked, or else its first counterpart. */
  readonly binaryRow = computed(() => this.pickedIn(BINARY) ?? this.relatedIn(BINARY)[0] ?? null);

  readonly #disposers: (() => void)[];

  constructor(engine: Engine, layout: Layout) {
    this.engine = engine;
    this.layout = layout;
    this.session = new Session(engine);
    this.runner = new Runner(this.session);
    this.compiler = new Compiler(this.session, this.input, this.notices.fail);
    this.#disposers = [
      this.compiler.dispose,
      this.compiler.outcome.subscribe(() => this.runner.reset()),
      // A link may select a row that today's code lacks.
      asyncEffect(
        (abort) => this.#relate(abort),
        () => this.select(null),
      ),
      asyncEffect((abort) => this.#compare(abort), this.notices.fail),
    ];
  }

  dispose() {
    for (const dispose of this.#disposers) dispose();
    this.runner.reset();
    this.session.close();
  }

  /** Replaces the whole document. */
  load(document: Document) {
    // The editor knows one kind of line end, and positions must mean the same to it and to the compiler.
    const input = { ...document.input, text: document.input.text.replace(/\r\n?/g, "\n") };
    batch(() => {
      for (const topic of ["action", "link"] as const) this.notices.dismiss(topic);
      this.input.value = input;
      this.loaded.value = { ...document, input };
      this.tour.value = document.tour ?? null;
      this.selection.value = document.selection ?? null;
      this.runner.launch.value = document.launch
        ? { text: document.launch, sample: !!document.sample }
        : null;
      this.runner.order.value = document.order ?? null;
      this.runner.expected.value = document.expected ?? null;
      this.runner.breakpoints.value = [];
      this.block.value = null;
      this.other.value = null;
      if (document.view != null) decodeView(this, document.view);
    });
  }

  /** Loads a document that is being fetched. */
  open(document: Promise<Document>) {
    this.notices.attempt(async () => this.load(await this.session.awaiting(document)));
  }

  change(part: Partial<Input>) {
    batch(() => {
      this.input.value = { ...this.input.value, ...part };
      // Rows are about to be renumbered, but the line that they came of still means the same.
      const line = this.related.value?.lines[0];
      if (this.selection.value && "row" in this.selection.value) this.select(line ? { line } : null);
      this.runner.breakpoints.value = [];
    });
  }

  select(selection: Selection | null) {
    this.selection.value = selection;
  }

  pick(stage: string, row: number) {
    this.select({ row: { stage, row } });
  }

  /** The row of `stage` that is itself the selection. */
  pickedIn(stage: string) {
    const selection = this.selection.value;
    return selection && "row" in selection && selection.row.stage === stage ? selection.row.row : null;
  }

  relatedIn(stage: string): readonly number[] {
    return this.related.value?.stages.find((rows) => rows.stage === stage)?.rows ?? NO_ROWS;
  }

  /** Waits until the present input has been compiled. Null if it was refused, or replaced meanwhile. */
  compiled() {
    const input = this.input.peek();
    return new Promise<Code | null>((resolve) => {
      const stop = effect(() => {
        const outcome = this.compiler.outcome.value;
        if (this.input.value === input && outcome?.input !== input) return;
        resolve(outcome?.input === input ? outcome.summary.code : null);
        queueMicrotask(() => stop());
      });
    });
  }

  #existing(stage: string) {
    return this.compiler.code.value?.stages.some(({ id }) => id === stage) ? stage : BINARY;
  }

  async #relate(abort: AbortSignal) {
    const selection = this.selection.value;
    if (!selection || !this.compiler.code.value) {
      this.related.value = null;
      return;
    }
    if (this.compiler.awaited.value) return;
    const graphStage = this.graphStage.value;
    const stages = [...new Set([graphStage, this.stage.value, BINARY])];
    const related = await this.session.ask("related", { selection, stages }, abort);
    batch(() => {
      this.related.value = related;
      this.block.value = related.stages[0]?.block ?? this.block.value;
    });
  }

  async #compare(abort: AbortSignal) {
    const [outcome, other, tour] = [this.compiler.outcome.value, this.otherSide.value, this.tour.value];
    const wanted =
      outcome?.input === this.input.value && outcome.summary.code && (tour || this.layout.shows("compare"));
    if (!wanted || !tour) this.differing.value = new Set();
    if (!wanted) return;
    const settings = { ...outcome.input.settings, ...other.settings };
    const comparison = await this.session.ask("compare", { ...outcome.input, ...other, settings }, abort);
    this.comparison.value = comparison;
    if (!tour) return;
    const pairs = await this.session.ask("pairs", { start: 0, count: comparison.total }, abort);
    this.differing.value = new Set(notable(comparison).flatMap((index) => pairs[index]?.left?.row ?? []));
  }
}

const NO_ROWS: readonly number[] = [];
