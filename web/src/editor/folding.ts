import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, keymap, WidgetType } from "@codemirror/view";

const LEAST_FOLDED = 3;

const setFolded = StateEffect.define<boolean>();

const fold = (folded: boolean) => (view: EditorView) => {
  view.dispatch({ effects: setFolded.of(folded) });
  return true;
};

/** Ends the first line of a run, and folds or unfolds the rest. */
class Toggle extends WidgetType {
  readonly hiddenLines: number;

  constructor(hiddenLines: number) {
    super();
    this.hiddenLines = hiddenLines;
  }

  override eq(other: Toggle) {
    return other.hiddenLines === this.hiddenLines;
  }

  toDOM(view: EditorView) {
    const folded = this.hiddenLines > 0;
    return Object.assign(document.createElement("span"), {
      className: "fold",
      textContent: folded ? `+${this.hiddenLines} lines` : "fold",
      title: `${folded ? "Unfold" : "Fold"} the declarations and metadata`,
      onclick: () => fold(!folded)(view),
    });
  }
}

/** Gen IR's declarations, and LLVM's attributes and metadata. */
const BOILERPLATE = /\.decl\.|^(attributes #|![\w.]+ = |; ModuleID|source_filename|target \w+ = )/;

/** Each run of such lines, from the end of its first line, with how many lines follow that. */
function findRuns(doc: Text) {
  const runs = [];
  let [from, to, lines, blanks, lineEnd] = [0, 0, 0, 0, -1];
  for (const text of [...doc.iterLines(), "."]) {
    lineEnd += text.length + 1;
    if (BOILERPLATE.test(text.slice(0, 80))) {
      if (lines === 0) from = lineEnd;
      [to, lines, blanks] = [lineEnd, lines + blanks + 1, 0];
    } else if (text === "") {
      blanks += lines > 0 ? 1 : 0;
    } else {
      if (lines > LEAST_FOLDED) runs.push({ from, to, lines: lines - 1 });
      [lines, blanks] = [0, 0];
    }
  }
  return runs;
}

const declarations = StateField.define<{ folded: boolean; runs: ReturnType<typeof findRuns> }>({
  create: ({ doc }) => ({ folded: true, runs: findRuns(doc) }),
  update(old, { effects, docChanged, newDoc, newSelection, startState }) {
    const runs = docChanged ? findRuns(newDoc) : old.runs;
    const [before, { head }] = [startState.selection.main, newSelection.main];
    // The cursor is never hidden.
    const entered =
      (docChanged || head !== before.head) && runs.some(({ from, to }) => from < head && head <= to);
    const folded = effects.find((effect) => effect.is(setFolded))?.value ?? (old.folded && !entered);
    return folded === old.folded && !docChanged ? old : { folded, runs };
  },
  provide: (self) =>
    EditorView.decorations.from(self, ({ folded, runs }) =>
      Decoration.set(
        runs.map(({ from, to, lines }) =>
          folded
            ? Decoration.replace({ widget: new Toggle(lines) }).range(from, to)
            : Decoration.widget({ widget: new Toggle(0), side: 1 }).range(from),
        ),
      ),
    ),
});

export const folding = [
  declarations,
  keymap.of([
    { key: "Ctrl-Shift-[", mac: "Cmd-Alt-[", run: fold(true) },
    { key: "Ctrl-Shift-]", mac: "Cmd-Alt-]", run: fold(false) },
  ]),
];
