import { codeFolding, foldEffect, foldGutter, foldKeymap, foldService } from "@codemirror/language";
import { EditorState, type Text } from "@codemirror/state";
import { keymap } from "@codemirror/view";

const LEAST_FOLDED = 4;

const declares = (doc: Text, line: number) =>
  line >= 1 && line <= doc.lines && doc.line(line).text.slice(0, 80).includes(".decl.");

/** The rest of the run of `.decl` lines that starts at `first`. */
function runFrom(doc: Text, first: number) {
  if (!declares(doc, first) || declares(doc, first - 1)) return null;
  let last = first;
  while (declares(doc, last + 1)) last++;
  return last - first >= LEAST_FOLDED ? { from: doc.line(first).to, to: doc.line(last).to } : null;
}

/** Folds each run of `.decl` lines that starts between two positions. */
export function foldDeclarations(doc: Text, from = 0, to = doc.length) {
  const folds = [];
  for (let line = doc.lineAt(from).number, last = doc.lineAt(to).number; line < last; line++) {
    const run = runFrom(doc, line);
    if (run) folds.push(foldEffect.of(run));
  }
  return folds;
}

export const folding = [
  codeFolding({
    preparePlaceholder: ({ doc }, { from, to }) => doc.lineAt(to).number - doc.lineAt(from).number,
    placeholderDOM: (_view, onclick, lines) =>
      Object.assign(document.createElement("span"), {
        className: "folded",
        textContent: `+${lines} lines`,
        title: "Unfold",
        onclick,
      }),
  }),
  foldGutter({ openText: "⌄", closedText: "›" }),
  foldService.of(({ doc }, start) => runFrom(doc, doc.lineAt(start).number)),
  keymap.of(foldKeymap),
  // Text that arrives in bulk, as a paste does, arrives folded.
  EditorState.transactionExtender.of(({ changes, newDoc }) => {
    const effects: ReturnType<typeof foldDeclarations> = [];
    changes.iterChangedRanges((_from, _to, from, to) => effects.push(...foldDeclarations(newDoc, from, to)));
    return { effects };
  }),
];
