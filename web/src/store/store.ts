import { batch, computed, effect, signal } from "@preact/signals";
import type { Engine } from "../engine/engine.ts";
import { Session } from "../engine/session.ts";
import type { Code, Input, Related, Selection, Source } from "../protocol.ts";
import { Builder } from "./builder.ts";
import { Comparer } from "./comparer.ts";
import { Compiler } from "./compiler.ts";
import {
  type Content,
  Document,
  isBuilt,
  type Opening,
  plainInput,
  plainSource,
  type Trail,
  trailInMemory,
  trueInput,
} from "./document.ts";
import { bisect, Inquiry, shrink } from "./inquiry.ts";
import { Launcher } from "./launcher.ts";
import type { Layout } from "./layout.ts";
import { Notices } from "./notices.ts";
import { Runner } from "./runner.ts";
import { asyncEffect } from "./task.ts";
import { decodeView } from "./view.ts";

export const BINARY = "binary";
export const SELECTED = "selection";

/** A text of the document: the input, its OpenCL C, or a header of that. */
export type EditorTab = "input" | "source" | `header:${string}`;

const NO_ROWS: readonly number[] = [];

/** All the state of one playground. */
export class Store {
  readonly engine: Engine;
  readonly layout: Layout;
  readonly session: Session;
  readonly builder: Builder;
  readonly compiler: Compiler;
  readonly runner: Runner;
  readonly launcher = new Launcher(this);
  readonly comparer: Comparer;
  readonly shrinking;
  readonly bisecting;
  readonly notices = new Notices();
  trail: Trail = trailInMemory((document) => this.show(document));

  readonly document = signal(new Document({ input: plainInput("") }));
  readonly content = computed(() => this.document.value.content.value);
  readonly input = computed(() => this.content.value.input);
  readonly source = computed(() => this.content.value.source);
  readonly tour = computed(() => this.content.value.tour);
  readonly #hasOpened = signal(false);
  /** The input, unless it is IR that its source no longer comes to. */
  readonly #compilable = computed(() =>
    this.#hasOpened.value && isBuilt(this.content.value) ? this.input.value : null,
  );

  /** The present content has yet to be compiled or refused, and will be. */
  readonly awaited = computed(() => this.compiler.awaited.value || this.builder.working.value);
  /** The views show code that the present content does not come to. A short wait does not count. */
  readonly stale = computed(() => {
    const isSlow = this.compiler.slow.value || this.builder.download.value !== null;
    return !this.compiler.current.value && (!this.awaited.value || isSlow);
  });

  readonly wantedTab = signal<EditorTab>("source");
  readonly tab = computed((): EditorTab => {
    const [source, wanted] = [this.source.value, this.wantedTab.value];
    if (!source || wanted === "input") return "input";
    return Object.keys(source.headers).some((name) => wanted === `header:${name}`) ? wanted : "source";
  });

  readonly selection = signal<Selection | null>(null);
  /** The selection's counterparts in each view. */
  readonly related = signal<Related | null>(null);
  /** The selection that the block on show has followed. */
  #followed: Selection | null = null;
  /** The Binary pane shows the bits of the selected instruction. */
  readonly inspecting = signal(false);

  readonly wantedStage = signal(SELECTED);
  readonly wantedGraphStage = signal(BINARY);
  /** The stage that Selected instructions lists. */
  readonly stage = computed(() => this.#existing(this.wantedStage.value));
  /** The stage, and its block, that the graph and the timeline draw. A null block is the largest. */
  readonly graphStage = computed(() => this.#existing(this.wantedGraphStage.value));
  readonly block = signal<number | null>(null);

  /** The selected row of the binary: the very one if that was picked, or else its first counterpart. */
  readonly binaryRow = computed(() => this.pickedIn(BINARY) ?? this.relatedIn(BINARY)[0] ?? null);
  /** The line of the editor that a line of the input stands for. It gives the views their colours. */
  readonly shownLine = computed(() => {
    const lines = this.tab.value === "input" ? null : this.compiler.sourceLines.value;
    return (line: number | null) => (lines && line !== null ? lines[line - 1] || null : line);
  });

  /** The build options and the headers that pasted C takes over. */
  #inherited: Source | null = null;
  readonly #disposers: (() => void)[];

  constructor(engine: Engine, layout: Layout, { isEmbedded = false } = {}) {
    this.engine = engine;
    this.layout = layout;
    this.session = new Session(engine);
    this.builder = new Builder(this.document, isEmbedded);
    this.compiler = new Compiler(this.session, this.#compilable, {
      needsClang: () => this.#takeAsSource(),
      fail: this.notices.fail,
    });
    this.runner = new Runner(this.session, this.#compilable, this.document);
    this.comparer = new Comparer(this);
    this.shrinking = new Inquiry(engine, this.runner, shrink);
    this.bisecting = new Inquiry(engine, this.runner, bisect);
    const parts = [this.builder, this.compiler, this.runner, this.comparer, this.shrinking, this.bisecting];
    this.#disposers = [
      ...parts.map((part) => part.dispose),
      effect(() => {
        this.document.value.title = this.compiler.current.value?.kernel ?? this.document.value.title;
      }),
      asyncEffect((abort) => this.#openHottestBlock(abort), this.notices.fail),
      // A link may select a row that today's code lacks.
      asyncEffect(
        (abort) => this.#relate(abort),
        () => this.select(null),
      ),
    ];
  }

  dispose() {
    for (const dispose of this.#disposers) dispose();
    this.session.close();
  }

  /** Shows a new document. The one before stays, a step back, unless this one comes `inPlace` of it. */
  open(opening: Opening, { inPlace = false } = {}) {
    const [document, left] = [new Document(opening), this.document.peek()];
    const follows = this.#hasOpened.peek() && !inPlace;
    document.before = follows ? left.name : left.before;
    this.trail.enter(document, !follows);
    batch(() => {
      this.show(document);
      this.selection.value = opening.selection ?? null;
      if (opening.view != null) decodeView(this, opening.view);
    });
  }

  /** Opens a copy of the present document, with a change that would lose a part of it. */
  fork(part: Partial<Content>) {
    const content = { ...this.content.peek(), ...part };
    this.open({ ...content, input: trueInput(content), origin: "made" });
  }

  /** Runs the present document, once it has been compiled. */
  async run() {
    if (await this.compiled()) await this.runner.start();
  }

  /** Opens a document that is being fetched. */
  fetch(opening: Promise<Opening>) {
    this.notices.attempt(async () => this.open(await this.session.awaiting(opening)));
  }

  /** Opens other text under the same options and launch, as a document of its own. */
  replaceText(text: string, more: Partial<Opening> = {}, manner: { inPlace?: boolean } = {}) {
    const { input, source, launch, expected, order, tour } = this.content.peek();
    const settings = Object.entries(input.settings).filter(
      ([key]) => more.origin === "made" || key !== tour?.setting,
    );
    this.open(
      {
        input: { ...input, text, settings: Object.fromEntries(settings) },
        launch,
        expected,
        order,
        inheritsLaunch: true,
        origin: "pasted",
        ...more,
      },
      manner,
    );
    this.#inherited = source;
  }

  /** Shows a document of the trail. */
  show(document: Document) {
    batch(() => {
      for (const topic of ["action", "link", "draft"] as const) this.notices.dismiss(topic);
      this.#inherited = null;
      this.#hasOpened.value = true;
      this.document.value = document;
      this.wantedTab.value = "source";
      this.selection.value = this.block.value = null;
      this.runner.breakpoints.value = [];
      this.runner.forget();
    });
  }

  /** Changes what is not compiled: the launch, the comparison or the tour. */
  update(part: Partial<Content>) {
    this.document.peek().change(part);
  }

  change(part: Partial<Input>) {
    this.#recompile({ input: { ...this.input.value, ...part } });
  }

  changeSource(part: Partial<Source>) {
    if (this.source.value) this.#recompile({ source: { ...this.source.value, ...part } });
  }

  select(selection: Selection | null) {
    this.selection.value = selection;
  }

  /** Selects a line of the text in the editor. */
  selectLine(line: number | null) {
    const tab = this.tab.value;
    this.select(
      line === null || tab.startsWith("header") ? null : tab === "input" ? { line } : { sourceLine: line },
    );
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

  /** Waits until the present document has been compiled. Null if it was refused, or replaced meanwhile. */
  compiled() {
    const document = this.document.peek();
    return new Promise<Code | null>((resolve) => {
      const stop = effect(() => {
        const isShown = this.document.value === document;
        if (isShown && this.awaited.value) return;
        resolve(isShown ? this.compiler.current.value : null);
        queueMicrotask(() => stop());
      });
    });
  }

  #recompile(part: Partial<Content>) {
    batch(() => {
      // Rows are about to be renumbered, but the line that they came of still means the same.
      if (this.selection.value && "row" in this.selection.value)
        this.selectLine(this.shownLine.value(this.related.value?.lines[0] ?? null));
      this.runner.breakpoints.value = [];
      this.update(part);
    });
  }

  #takeAsSource() {
    const { input, source } = this.content.peek();
    if (source) return;
    this.update({
      source: { ...(this.#inherited ?? plainSource("")), name: plainSource("").name, text: input.text },
      input: { ...input, text: "" },
    });
    this.select(null);
  }

  #existing(stage: string) {
    return this.compiler.code.value?.stages.some(({ id }) => id === stage) ? stage : BINARY;
  }

  async #openHottestBlock(abort: AbortSignal) {
    const start = this.runner.heat.value.indexOf(1);
    if (start < 0 || this.selection.peek() || this.graphStage.peek() !== BINARY) return;
    const { rows } = await this.session.ask("rows", { stage: BINARY, start, count: 1, syntax: null }, abort);
    this.block.value = rows[0]?.block ?? null;
  }

  async #relate(abort: AbortSignal) {
    const selection = this.selection.value;
    const stages = [...new Set([this.graphStage.value, this.stage.value, BINARY])];
    if (selection && this.awaited.value) return this.session.foresee("related", { selection, stages });
    // The lines of the last good code are not those of a text that has changed since.
    const code = selection && "row" in selection ? this.compiler.code.value : this.compiler.current.value;
    if (!selection || !code) {
      this.related.value = null;
      return;
    }
    const related = await this.session.ask("related", { selection, stages }, abort);
    batch(() => {
      this.related.value = related;
      if (selection !== this.#followed) this.block.value = related.stages[0]?.block ?? this.block.value;
      this.#followed = selection;
    });
  }
}
