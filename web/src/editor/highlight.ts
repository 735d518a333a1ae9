import { Decoration, type EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

// Loose lexers, in which each group names a token's class. The first screen is OpenCL C, and a
// grammar for that would add a tenth to the first load.

/** Every kind of IR, and assembly. */
const IR = [
  /(?<comment>(?:\/\/|##|^\s*;|\s;\s).*)/,
  /(?<metadata>,? ![a-z.]+ !\d+| #\d+)/,
  /(?<string>"[^"]*"?)/,
  /(?<register>%[\w.]+|\br\d+(?:\.\d+)?)/,
  /(?<target>(?:label)?\$\d+|@[\w.]+|^[\w.]+:$|\bb\d+\b)/,
  /(?<directive>^\s*(?:\.[\w.]+|decl_[\w.]+|(?:define|declare|kernel)\b))/,
  /(?<keyword>\b[A-Z][A-Z\d_]+\b|(?<== )[a-z]+\b)/,
  /(?<suffix>(?<=[A-Z\d])(?:\.[a-z]\w*)+|\b(?:i\d+|float|double|half|ptr)\b)/,
  /(?<number>-?\b\d[\w.]*)/,
];

const OPENCL_C = [
  /(?<comment>\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*(?:\/|\s.*|$))/,
  /(?<string>"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)')/,
  /(?<directive>^\s*#\s*\w+|\b(?:__)?(?:kernel|global|local|constant|private|generic|read_only|write_only|read_write)\b)/,
  /(?<keyword>\b(?:if|else|for|while|do|switch|case|default|break|continue|return|goto|const|volatile|restrict|static|inline|typedef|struct|union|enum|sizeof|template|class|typename|namespace)\b)/,
  /(?<register>\b(?:(?:u?(?:char|short|int|long)|float|double|half)(?:2|3|4|8|16)?|void|bool|auto|(?:un)?signed|\w+_t)\b)/,
  /(?<number>\b\d[\w.]*)/,
];

const marks = new Map<string, Decoration>();

function highlighter(patterns: RegExp[]) {
  const tokens = new MatchDecorator({
    regexp: new RegExp(patterns.map(({ source }) => source).join("|"), "g"),
    decoration({ groups = {} }) {
      const kind = Object.keys(groups).find((name) => groups[name] !== undefined) ?? "";
      if (!marks.has(kind)) marks.set(kind, Decoration.mark({ class: `token-${kind}` }));
      return marks.get(kind) ?? null;
    },
  });
  return ViewPlugin.fromClass(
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
}

export const highlighting = { ir: highlighter(IR), c: highlighter(OPENCL_C) };
