import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Problem } from "../protocol.ts";
import { messageOf } from "../ui/format.ts";
import { type Document, isBuilt, type Recipe } from "./document.ts";
import { asyncEffect } from "./task.ts";

type Clang = typeof import("../clang/index.ts");

/** A problem in the file that it names, or in none. */
export type SourceProblem = Problem & { file: string | null };

/** Where the download of clang stands, while it is not done. */
export type Download =
  | { state: "offered"; total: number; why: string | null; start(): void }
  | { state: "running"; done: number; total: number; stop(): void };

const savesData = () => (navigator as { connection?: { saveData?: boolean } }).connection?.saveData === true;

/** Keeps a document's IR up with its OpenCL C. clang is fetched only when that must be compiled. */
export class Builder {
  readonly download = signal<Download | null>(null);
  /** Of the last run of clang. */
  readonly #outcome = signal<{ recipe: Recipe; problems: SourceProblem[] } | null>(null);
  readonly #document: ReadonlySignal<Document>;
  readonly #source = computed(() => this.#document.value.content.value.source);
  readonly #target = computed(() => this.#document.value.content.value.input.target);
  readonly #isBuilt = computed(() => isBuilt(this.#document.value.content.value));
  readonly #wanted = computed((): Recipe | null =>
    this.#source.value && !this.#isBuilt.value
      ? { source: this.#source.value, target: this.#target.value }
      : null,
  );

  /** What clang said of the very source on show. */
  readonly problems = computed(() => {
    const outcome = this.#outcome.value;
    return outcome?.recipe.source === this.#source.value ? outcome.problems : null;
  });
  /** IR is on its way, with no more asked of the user. */
  readonly working = computed(
    () =>
      this.#wanted.value !== null &&
      this.#outcome.value?.recipe !== this.#wanted.value &&
      this.download.value?.state !== "offered",
  );

  readonly dispose: () => void;
  readonly #asksFirst: boolean;
  readonly #borrowers = signal(0);
  /** Someone is waiting for clang. */
  readonly isNeeded = computed(() => this.#wanted.value !== null || this.#borrowers.value > 0);
  #clang: Promise<Clang> | null = null;

  constructor(document: ReadonlySignal<Document>, asksFirst: boolean) {
    this.#document = document;
    this.#asksFirst = asksFirst;
    this.dispose = asyncEffect(
      (abort) => this.#build(abort),
      (error) => this.#refuse(messageOf(error)),
    );
  }

  async bitcodeToText(bytes: Uint8Array) {
    this.#borrowers.value += 1;
    try {
      const { ir, problems } = await (await this.#obtain()).bitcodeToText(bytes);
      if (ir === null) throw new Error(`The bitcode cannot be read: ${problems[0]?.message}`);
      return ir;
    } finally {
      this.#borrowers.value -= 1;
    }
  }

  async #build(abort: AbortSignal) {
    const [recipe, document] = [this.#wanted.value, this.#document.value];
    if (!recipe) return;
    const clang = await this.#obtain();
    abort.throwIfAborted();
    const { ir, problems } = await clang.compile(recipe.source, recipe.target, abort);
    abort.throwIfAborted();
    batch(() => {
      this.#outcome.value = { recipe, problems };
      if (ir !== null)
        document.change({ input: { ...document.content.value.input, text: ir }, builtFrom: recipe });
    });
  }

  #refuse(message: string) {
    const problem: SourceProblem = { level: "error", message, place: null, fix: null, file: null };
    if (this.#wanted.value) this.#outcome.value = { recipe: this.#wanted.value, problems: [problem] };
  }

  /** One download serves every edit that is made meanwhile. */
  #obtain() {
    this.#clang ??= import("../clang/index.ts").then(
      (clang) => this.#fetch(clang),
      (error) => {
        this.#clang = null;
        throw error;
      },
    );
    return this.#clang;
  }

  /** Offers the download again after each failure, and so ends only with clang at hand. */
  async #fetch(clang: Clang) {
    const total = clang.DOWNLOAD_BYTES;
    const offer = (why: string | null) =>
      new Promise<void>((start) => {
        this.download.value = { state: "offered", total, why, start };
      });
    if ((this.#asksFirst || savesData()) && !clang.isLoaded() && !(await clang.isCached())) await offer(null);
    while (!clang.isLoaded()) {
      const controller = new AbortController();
      const onProgress = (done: number, total: number) => {
        if (controller.signal.aborted) return;
        this.download.value = { state: "running", done, total, stop: () => controller.abort() };
      };
      onProgress(0, total);
      await clang
        .loadClang({ signal: controller.signal, onProgress })
        .catch((error) => offer(controller.signal.aborted ? "The download was stopped." : messageOf(error)));
    }
    this.download.value = null;
    return clang;
  }
}
