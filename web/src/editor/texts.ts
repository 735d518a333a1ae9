import type { Problem } from "../protocol.ts";
import type { Content } from "../store/document.ts";
import type { EditorTab, Store } from "../store/store.ts";

const HEADER = "header:";

export const headerOf = (tab: EditorTab) => (tab.startsWith(HEADER) ? tab.slice(HEADER.length) : null);

export function textOf({ input, source }: Content, tab: EditorTab) {
  const header = headerOf(tab);
  if (!source || tab === "input") return input.text;
  return header === null ? source.text : (source.headers[header] ?? "");
}

export function setText(store: Store, tab: EditorTab, text: string) {
  const header = headerOf(tab);
  if (header !== null) store.changeSource({ headers: { ...store.source.value?.headers, [header]: text } });
  else if (tab === "source") store.changeSource({ text });
  else store.change({ text });
}

export type ShownProblem = Problem & { tab: EditorTab };

/** What clang and the compiler say of the texts as they stand, each with the text that it is in. */
export function problemsOf({ builder, compiler, source }: Store): ShownProblem[] {
  const ofSource = (builder.problems.value ?? []).map(({ file, ...problem }): ShownProblem => {
    const isHeader = file !== null && Object.hasOwn(source.value?.headers ?? {}, file);
    const isOurs = isHeader || file === source.value?.name;
    return {
      ...problem,
      ...(!isOurs && { place: null, fix: null }),
      tab: isHeader ? `${HEADER}${file}` : "source",
    };
  });
  const summary = compiler.summary.value;
  const ofInput = (summary?.problems ?? []).map((problem): ShownProblem => {
    const line = source.value && problem.place && summary?.sourceLines[problem.place.line - 1];
    if (!line) return { ...problem, tab: "input" };
    const lines = source.value?.text.split("\n", line) ?? [];
    const [text, to] = [lines.at(-1) ?? "", lines.join("\n").length];
    const indent = Math.max(0, text.search(/\S/));
    const place = { line, column: indent + 1, range: { from: to - text.length + indent, to } };
    return { ...problem, place, fix: null, tab: "source" };
  });
  return [...ofSource, ...ofInput];
}
