import { undoDepth } from "@codemirror/commands";
import { Compartment, EditorState, type Transaction } from "@codemirror/state";
import {
  EditorView,
  highlightSpecialChars,
  hoverTooltip,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { render } from "preact";
import type { Hover, Place, TextEdit } from "../protocol.ts";
import type { Document } from "../store/document.ts";
import type { EditorTab, Store } from "../store/store.ts";
import { asyncEffect } from "../store/task.ts";
import { tint } from "../ui/format.ts";
import { folding } from "./folding.ts";
import { Help } from "./Help.tsx";
import { highlighting } from "./highlight.ts";
import { keys } from "./keys.ts";
import {
  heat,
  heatMarks,
  lineMarks,
  Marker,
  occurrenceMarks,
  occurrences,
  problemMarks,
  problems,
  selectedLines,
  tints,
  within,
} from "./marks.ts";
import { problemsOf, setText, textOf } from "./texts.ts";

const wrapping = new Compartment();
const language = new Compartment();

/** The first line of a kernel in each language. */
const KERNEL = /^(define .*spir_kernel|\.decl_function|(__)?kernel\b|.* = OpFunction )/m;
/** A kernel that starts within this many lines is in sight from the top. */
const FIRST_SCREEN = 12;

/** Unless the user is in it, the editor scrolls only itself, and never the page around an embed. */
const scrollWithin: Parameters<typeof EditorView.scrollHandler.of>[0] = (view, { head }, { y, yMargin }) => {
  if (view.hasFocus) return false;
  const [{ top, bottom }, scroller] = [view.lineBlockAt(head), view.scrollDOM];
  const highest = y === "start" ? Infinity : scroller.scrollTop;
  scroller.scrollTop = Math.min(top - yMargin, Math.max(highest, bottom + yMargin - scroller.clientHeight));
  return true;
};

/** A CodeMirror editor, kept in step with a store. */
export class Binding {
  /** About the word at the cursor. */
  readonly help = signal<Hover | null>(null);
  readonly #store: Store;
  readonly #view: EditorView;
  readonly #marker: Marker;
  readonly #cursor = signal<number | null>(null);
  readonly #disposers: (() => void)[];
  /** Each text keeps its cursor and its undo history while another is on show. */
  readonly #states = new WeakMap<Document, Map<EditorTab, EditorState>>();
  #shown: { document: Document; tab: EditorTab; text: string } | null = null;
  /** The edit in the editor is what has made the next document, which goes on from it. */
  #goesOn = false;
  /** Counts the states that have been put in the editor, each of which needs its marks. */
  readonly #generation = signal(0);
  readonly #problems = computed(() => problemsOf(this.#store));

  constructor(store: Store, parent: HTMLElement) {
    this.#store = store;
    this.#view = new EditorView({ parent, dispatchTransactions: (all) => this.#dispatch(all) });
    this.#marker = new Marker(this.#view);
    const resizes = new ResizeObserver(() => this.#view.hasFocus || this.#revealSelection());
    resizes.observe(parent);
    this.#disposers = [
      () => resizes.disconnect(),
      effect(() => this.#showText()),
      effect(() => this.#showOutcome()),
      effect(() => this.#showSelection()),
      effect(() => this.#showHeat()),
      asyncEffect(
        (abort) => this.#showHelp(abort),
        () => this.#setHelp(null),
      ),
    ];
  }

  dispose() {
    for (const dispose of this.#disposers) dispose();
    this.#marker.flush();
    this.#view.destroy();
  }

  readonly goTo = ({ range }: Place, tab = this.#store.tab.value) => {
    this.#store.wantedTab.value = tab;
    const { from, to } = within(this.#view.state.doc, range);
    this.#view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true, userEvent: "select" });
    this.#view.focus();
  };

  apply({ range, insert }: TextEdit, tab: EditorTab) {
    this.#store.wantedTab.value = tab;
    this.#view.dispatch({ changes: { ...within(this.#view.state.doc, range), insert }, userEvent: "input" });
  }

  #extensions() {
    return [
      lineNumbers(),
      highlightSpecialChars(),
      language.of([]),
      folding,
      [tints, heat, selectedLines, occurrences, problems].map(({ field }) => field),
      wrapping.of([]),
      placeholder("Paste OpenCL C, SPIR-V, LLVM IR, Gen IR or machine code, or drop a zebin."),
      keymap.of([{ key: "Mod-z", run: () => this.#undoReplacement() }]),
      keys,
      EditorView.scrollHandler.of(scrollWithin),
      hoverTooltip((_view, at) => this.#tooltipAt(at), { hideOnChange: true }),
      EditorView.contentAttributes.of({ "aria-label": "Source", tabindex: "0" }),
    ];
  }

  /** With nothing else to undo, what is left is the edit that made this document. */
  #undoReplacement() {
    const { origin, before } = this.#store.document.value;
    if (undoDepth(this.#view.state) > 0 || origin !== "pasted" || before === null) return false;
    this.#store.trail.back();
    return true;
  }

  /** An edit goes into the document, unless it would leave nothing of it, or is to IR that clang made. */
  #dispatch(transactions: readonly Transaction[]) {
    const [view, store, shown] = [this.#view, this.#store, this.#shown];
    const edit = transactions.findLast(({ docChanged }) => docChanged);
    const before = view.state;
    if (!edit || !shown) {
      view.update(transactions);
      if (transactions.some((transaction) => transaction.isUserEvent("select"))) this.#followCursor();
      return;
    }
    const text = edit.newDoc.toString();
    const isPaste = edit.isUserEvent("input.paste");
    const { from, to } = before.selection.main;
    const isUndo = edit.isUserEvent("undo") || edit.isUserEvent("redo");
    const replacesAll = !isUndo && to - from === before.doc.length && (to > 0 || isPaste);
    const source = store.source.peek();
    if (shown.tab.startsWith("header") || !(replacesAll || (source && shown.tab === "input"))) {
      view.update(transactions);
      shown.text = text;
      batch(() => {
        setText(store, shown.tab, text);
        this.#followCursor();
      });
    } else if (isPaste && replacesAll) {
      store.replaceText(text, {}, { inPlace: to === 0 && store.document.peek().origin === "pasted" });
    } else {
      this.#stash();
      view.update(transactions);
      [shown.text, this.#goesOn] = [text, true];
      if (source && shown.tab === "source") store.replaceText("", { source: { ...source, text } });
      else store.replaceText(text);
      this.#followCursor();
    }
  }

  #followCursor() {
    const { doc, selection } = this.#view.state;
    batch(() => {
      this.#store.selectLine(doc.lineAt(selection.main.head).number);
      this.#cursor.value = selection.main.head;
    });
  }

  #stash() {
    if (!this.#shown) return;
    const { document, tab } = this.#shown;
    this.#states.set(document, (this.#states.get(document) ?? new Map()).set(tab, this.#view.state));
  }

  #showText() {
    const [document, tab] = [this.#store.document.value, this.#store.tab.value];
    const [view, shown, text] = [this.#view, this.#shown, textOf(this.#store.content.value, tab)];
    if (shown?.document === document && shown.tab === tab && shown.text === text) return;
    // Text that has turned out to be OpenCL C changes its tab under the user's hands.
    const stays = this.#goesOn || (shown?.document === document && shown.text === text && text !== "");
    if (!stays) {
      this.#marker.flush();
      this.#stash();
      const kept = this.#states.get(document)?.get(tab);
      const start = text.search(KERNEL);
      const fresh = () =>
        EditorState.create({
          doc: text,
          extensions: this.#extensions(),
          selection: { anchor: Math.max(0, start) },
        });
      view.setState(kept?.doc.toString() === text ? kept : fresh());
      const { head } = view.state.selection.main;
      const top = view.state.doc.lineAt(head).number > FIRST_SCREEN ? head : 0;
      view.dispatch({ effects: EditorView.scrollIntoView(top, { y: "start", yMargin: 20 }) });
      this.#cursor.value = null;
    }
    view.dispatch({ effects: language.reconfigure(tab === "input" ? highlighting.ir : highlighting.c) });
    [this.#shown, this.#goesOn] = [{ document, tab, text }, false];
    this.#generation.value = this.#generation.peek() + 1;
  }

  /** The lines of the editor that these lines of the input stand for. */
  #shownLines(lines: number[]) {
    if (this.#store.tab.value.startsWith("header")) return [];
    return [...new Set(lines.flatMap((line) => this.#store.shownLine.value(line) ?? []))];
  }

  /** While an answer is awaited, the marks stay and move with the text. */
  #showOutcome() {
    const { compiler, awaited, tab } = this.#store;
    if (this.#generation.value === 0 || awaited.value) return;
    const code = compiler.current.value;
    const here = this.#problems.value.filter((problem) => problem.tab === tab.value);
    this.#marker.set(problems, (doc) => problemMarks(doc, here));
    if (!code) return;
    const lines = this.#shownLines(code.lines);
    this.#marker.set(tints, (doc) => lineMarks(doc, lines, tint));
    // A kernel image may be one very long line.
    const wraps = code.kind === "kernelImage";
    if (wraps !== (wrapping.get(this.#view.state) === EditorView.lineWrapping))
      this.#view.dispatch({ effects: wrapping.reconfigure(wraps ? EditorView.lineWrapping : []) });
  }

  #showHeat() {
    const { runner, tab, source } = this.#store;
    if (this.#generation.value === 0) return;
    const file =
      tab.value === "input"
        ? null
        : tab.value === "source"
          ? source.value?.name
          : tab.value.slice("header:".length);
    const lines = runner.result.value?.profile.lines.filter((line) => line.file === file) ?? [];
    this.#marker.set(heat, (doc) => heatMarks(doc, lines));
  }

  #showSelection() {
    const { related, compiler, awaited } = this.#store;
    if (this.#generation.value === 0 || awaited.value) return;
    // The lines of stale code are those of another text.
    const lines = this.#shownLines((compiler.current.value && related.value?.lines) || []);
    this.#marker.set(selectedLines, (doc) => lineMarks(doc, lines, () => "selected"));
    const selection = this.#store.selection.peek();
    if ((selection && "row" in selection) || this.#cursor.peek() === null) this.#revealSelection();
  }

  #revealSelection() {
    this.#marker.flush();
    const { value, from } = this.#view.state.field(selectedLines.field).iter();
    if (value) this.#view.dispatch({ effects: EditorView.scrollIntoView(from, { yMargin: 40 }) });
  }

  /** Whether the compiler has read the very text on show. */
  get #isRead() {
    return this.#store.tab.value === "input" && this.#store.compiler.summary.value !== null;
  }

  async #showHelp(abort: AbortSignal) {
    const at = this.#cursor.value;
    if (at === null || this.#store.tab.value !== "input") untracked(() => this.#setHelp(null));
    else if (this.#isRead) this.#setHelp(await this.#store.session.ask("hover", at, abort));
    else this.#store.session.foresee("hover", at);
  }

  #setHelp(hover: Hover | null) {
    if (hover === this.help.peek()) return;
    this.help.value = hover;
    this.#marker.set(occurrences, (doc) => occurrenceMarks(doc, hover));
  }

  async #tooltipAt(at: number) {
    const hover = this.#isRead ? await this.#store.session.ask("hover", at) : null;
    const here = this.#problems.value.filter(
      ({ place, tab }) =>
        tab === this.#store.tab.value && place && place.range.from <= at && at <= place.range.to,
    );
    const range = hover?.range ?? here[0]?.place?.range;
    if (!range) return null;
    const create = () => {
      const dom = Object.assign(document.createElement("div"), { className: "help" });
      render(
        [here.map(({ message }) => <p>{message}</p>), hover && <Help hover={hover} onGo={this.goTo} />],
        dom,
      );
      return { dom };
    };
    return { pos: range.from, end: range.to, above: true, create };
  }
}
