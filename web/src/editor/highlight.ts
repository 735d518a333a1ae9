import { Decoration, type EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

/** One loose lexer serves every language that the editor takes. Each group names a token's class. */
const TOKEN = new RegExp(
  [
    /(?<comment>(?:\/\/|##|^\s*;|\s;\s).*)/,
    /(?<string>"[^"]*"?)/,
    /(?<register>%[\w.]+|\br\d+(?:\.\d+)?)/,
    /(?<target>(?:label)?\$\d+|@[\w.]+|^[\w.]+:$)/,
    /(?<directive>^\s*(?:\.[\w.]+|decl_[\w.]+|(?:define|declare)\b))/,
    /(?<keyword>\b[A-Z][A-Z\d_]+\b|(?<== )[a-z]+\b)/,
    /(?<suffix>(?<=[A-Z\d])(?:\.[a-z]\w*)+|\b(?:i\d+|float|double|half|ptr)\b)/,
    /(?<number>-?\b\d[\w.]*)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

const marks = new Map<string, Decoration>();

const tokens = new MatchDecorator({
  regexp: TOKEN,
  decoration({ groups = {} }) {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined) ?? "";
    if (!marks.has(kind)) marks.set(kind, Decoration.mark({ class: `token-${kind}` }));
    return marks.get(kind) ?? null;
  },
});

export const highlighting = ViewPlugin.fromClass(
  class {
    decorations;
    constructor(view: EditorView) {
      this.decorations = tokens.createDeco(view);
    }
    update(update: ViewUpdate) {
      this.decorations = tokens.updateDeco(update, this.decorations);
    }
  },
  { decorations: (plugin) => plugin.decorations },
);
