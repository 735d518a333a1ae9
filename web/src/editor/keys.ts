import * as commands from "@codemirror/commands";
import { EditorSelection, findClusterBreak, StateEffect } from "@codemirror/state";
import { type Command, EditorView, type KeyBinding, keymap } from "@codemirror/view";

// CodeMirror's own keymaps, and its Backspace, indent by syntax. That brings in a parser runtime,
// which weighs an eighth of the page and which this editor has no grammar for.

/** Deletes the selection, or else the character before or after the cursor. */
const erase =
  (forwards: boolean): Command =>
  (view) => {
    const { doc, selection } = view.state;
    const { head, empty } = selection.main;
    const line = doc.lineAt(head);
    const next =
      head === (forwards ? line.to : line.from)
        ? Math.min(doc.length, Math.max(0, head + (forwards ? 1 : -1)))
        : line.from + findClusterBreak(line.text, head - line.from, forwards);
    const { from, to } = empty ? EditorSelection.range(head, next) : selection.main;
    view.dispatch({ changes: { from, to }, userEvent: "delete", scrollIntoView: true });
    return true;
  };

const shiftable = (key: string, run: Command, shift: Command, mac?: string): KeyBinding => ({
  key,
  mac,
  run,
  shift,
  preventDefault: true,
});

/** Search is fetched when the editor first takes the focus. */
const fetchSearch = () => import("./search.ts");

/** Its own keys then come before this one. */
const search: Command = (view) => {
  fetchSearch().then(({ searching, openSearchPanel }) => {
    view.dispatch({ effects: StateEffect.appendConfig.of(searching) });
    openSearchPanel(view);
  });
  return true;
};

/** Left to itself, Chromium types over a selection with inline styles, which the content security policy forbids. */
const typingOverSelections = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || data === null || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

export const keys = [
  commands.history(),
  typingOverSelections,
  EditorView.domEventObservers({ focus: () => void fetchSearch() }),
  keymap.of([
    shiftable("ArrowLeft", commands.cursorCharLeft, commands.selectCharLeft),
    shiftable("ArrowRight", commands.cursorCharRight, commands.selectCharRight),
    shiftable("Mod-ArrowLeft", commands.cursorGroupLeft, commands.selectGroupLeft, "Alt-ArrowLeft"),
    shiftable("Mod-ArrowRight", commands.cursorGroupRight, commands.selectGroupRight, "Alt-ArrowRight"),
    shiftable("ArrowUp", commands.cursorLineUp, commands.selectLineUp),
    shiftable("ArrowDown", commands.cursorLineDown, commands.selectLineDown),
    shiftable("PageUp", commands.cursorPageUp, commands.selectPageUp),
    shiftable("PageDown", commands.cursorPageDown, commands.selectPageDown),
    shiftable("Home", commands.cursorLineBoundaryBackward, commands.selectLineBoundaryBackward),
    shiftable("End", commands.cursorLineBoundaryForward, commands.selectLineBoundaryForward),
    shiftable("Mod-Home", commands.cursorDocStart, commands.selectDocStart, "Cmd-ArrowUp"),
    shiftable("Mod-End", commands.cursorDocEnd, commands.selectDocEnd, "Cmd-ArrowDown"),
    shiftable("Enter", commands.insertNewlineKeepIndent, commands.insertNewlineKeepIndent),
    shiftable("Backspace", erase(false), erase(false)),
    { key: "Delete", run: erase(true) },
    { key: "Mod-Backspace", mac: "Alt-Backspace", run: commands.deleteGroupBackward },
    { key: "Mod-Delete", mac: "Alt-Delete", run: commands.deleteGroupForward },
    { key: "Alt-ArrowUp", run: commands.moveLineUp },
    { key: "Alt-ArrowDown", run: commands.moveLineDown },
    { key: "Mod-a", run: commands.selectAll },
    { key: "Mod-f", run: search },
    ...commands.historyKeymap,
  ]),
];
