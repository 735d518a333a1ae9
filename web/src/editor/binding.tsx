import { Compartment, EditorState } from "@codemirror/state";
import {
  EditorView,
  highlightSpecialChars,
  hoverTooltip,
  lineNumbers,
  placeholder,
  type ViewUpdate,
} from "@codemirror/view";
import { batch, effect, signal, untracked } from "@preact/signals";
import { render } from "preact";
import type { Hover, Place, TextEdit } from "../protocol.ts";
import type { Document, Store } from "../store/store.ts";
import { asyncEffect } from "../store/task.ts";
import { tint } from "../ui/format.ts";
import { folding } from "./folding.ts";
import { Help } from "./Help.tsx";
import { highlighting } from "./highlight.ts";
import { keys } from "./keys.ts";
import {
  lineMarks,
  occurrenceMarks,
  occurrences,
  problemMarks,
  problems,
  selectedLines,
  tints,
  within,
} from "./marks.ts";

const wrapping = new Compartment();

/** A CodeMirror editor, kept in step with a store. */
export class Binding {
  /** About the word at the cursor. */
  readonly help = signal<Hover | null>(null);
  readonly #store: Store;
  readonly #view: EditorView;
  readonly #cursor = signal<number | null>(null);
  readonly #disposers: (() => void)[];
  #document: Document | undefined;
  /** The editor's text, as the store has it. */
  #text = "";
  /** The text is being set from the store, which need not hear of it. */
  #updating = false;

  constructor(store: Store, parent: HTMLElement) {
    this.#store = store;
    this.#view = new EditorView({ parent });
    const resizes = new ResizeObserver(() => this.#view.hasFocus || this.#revealSelection());
    resizes.observe(parent);
    this.#disposers = [
      () => resizes.disconnect(),
      effect(() => this.#showText()),
      effect(() => this.#showOutcome()),
      effect(() => this.#showSelection()),
      asyncEffect(
        (abort) => this.#showHelp(abort),
        () => this.#setHelp(null),
      ),
    ];
  }

  dispose() {
    for (const dispose of this.#disposers) dispose();
    this.#view.destroy();
  }

  readonly goTo = ({ range }: Place) => {
    const { from, to } = within(this.#view.state.doc, range);
    this.#view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true, userEvent: "select" });
    this.#view.focus();
  };

  apply({ range, insert }: TextEdit) {
    this.#view.dispatch({ changes: { ...within(this.#view.state.doc, range), insert }, userEvent: "input" });
  }

  #extensions() {
    return [
      lineNumbers(),
      highlightSpecialChars(),
      highlighting,
      folding,
      [tints, selectedLines, occurrences, problems].map(({ field }) => field),
      wrapping.of([]),
      placeholder("Paste Gen IR, LLVM IR, machine code or a kernel image."),
      keys,
      hoverTooltip((_view, at) => this.#tooltipAt(at), { hideOnChange: true }),
      EditorView.contentAttributes.of({ "aria-label": "Source", tabindex: "0" }),
      EditorView.updateListener.of((update) => this.#onUpdate(update)),
    ];
  }

  #onUpdate({ state, docChanged, transactions }: ViewUpdate) {
    if (!docChanged && !transactions.some((transaction) => transaction.isUserEvent("select"))) return;
    if (this.#updating) return;
    const { head } = state.selection.main;
    batch(() => {
      if (docChanged) {
        this.#text = state.doc.toString();
        this.#store.change({ text: this.#text });
      }
      this.#store.select({ line: state.doc.lineAt(head).number });
      this.#cursor.value = head;
    });
  }

  #showText() {
    const [document, { text }] = [this.#store.loaded.value, this.#store.input.value];
    const view = this.#view;
    if (document !== this.#document) {
      view.setState(EditorState.create({ doc: text, extensions: this.#extensions() }));
      view.dispatch({ effects: EditorView.scrollIntoView(0) });
      this.#cursor.value = null;
    } else if (text !== this.#text) {
      this.#updating = true;
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
      this.#updating = false;
    }
    this.#document = document;
    this.#text = text;
  }

  /** The outcome of compiling the very text on show. */
  get #summary() {
    const outcome = this.#store.compiler.outcome.value;
    return outcome?.input === this.#store.input.value ? outcome.summary : null;
  }

  #showOutcome() {
    const summary = this.#summary;
    if (!summary) return;
    const { state } = this.#view;
    const { code } = summary;
    const effects = code
      ? [
          tints.set.of(lineMarks(state.doc, code.lines, tint)),
          // A kernel image may be one very long line.
          wrapping.reconfigure(code.kind === "kernelImage" ? EditorView.lineWrapping : []),
        ]
      : [];
    this.#view.dispatch({
      effects: [problems.set.of(problemMarks(state.doc, summary.problems)), ...effects],
    });
  }

  #showSelection() {
    const marks = lineMarks(this.#view.state.doc, this.#store.related.value?.lines ?? [], () => "selected");
    this.#view.dispatch({ effects: selectedLines.set.of(marks) });
    const selection = this.#store.selection.peek();
    if ((selection && "row" in selection) || this.#cursor.peek() === null) this.#revealSelection();
  }

  #revealSelection() {
    const { value, from } = this.#view.state.field(selectedLines.field).iter();
    if (value) this.#view.dispatch({ effects: EditorView.scrollIntoView(from, { yMargin: 40 }) });
  }

  async #showHelp(abort: AbortSignal) {
    const at = this.#cursor.value;
    if (at === null) untracked(() => this.#setHelp(null));
    else if (this.#summary) this.#setHelp(await this.#store.session.ask("hover", at, abort));
  }

  #setHelp(hover: Hover | null) {
    if (hover === this.help.peek()) return;
    this.help.value = hover;
    this.#view.dispatch({ effects: occurrences.set.of(occurrenceMarks(this.#view.state.doc, hover)) });
  }

  async #tooltipAt(at: number) {
    const hover = this.#summary && (await this.#store.session.ask("hover", at));
    const here = this.#summary?.problems.filter(
      ({ place }) => place && place.range.from <= at && at <= place.range.to,
    );
    const range = hover?.range ?? here?.[0]?.place?.range;
    if (!here || !range) return null;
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
