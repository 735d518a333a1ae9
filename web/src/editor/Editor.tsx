import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { addHeaders } from "../store/files.ts";
import { useAsync, useStore } from "../store/hooks.ts";
import type { EditorTab } from "../store/store.ts";
import { pause } from "../store/task.ts";
import { FileButton, Note, Scroller, Select, Tabs } from "../ui/controls.tsx";
import { IconButton } from "../ui/Icon.tsx";
import { Explanation, Pane } from "../views/parts.tsx";
import { Binding } from "./binding.tsx";
import { Help } from "./Help.tsx";
import { headerOf, problemsOf, type ShownProblem } from "./texts.ts";

const MOST_PROBLEMS = 50;
/** Finding where a line went takes another compile, which typing must not wait for. */
const FATE_DELAY_MS = 250;

function ProblemNote({
  problem: { level, message, place, fix, tab },
  editor,
}: {
  problem: ShownProblem;
  editor: Binding;
}) {
  const { awaited } = useStore();
  const action = fix && (
    // A fix's positions are those of the text that was compiled.
    <button type="button" disabled={awaited.value} onClick={() => editor.apply(fix, tab)}>
      {fix.range.from === fix.range.to ? "Insert" : fix.insert ? "Change to" : "Remove"}{" "}
      <code>{fix.insert.trim()}</code>
    </button>
  );
  const header = headerOf(tab);
  return (
    <Note tone={level === "warning" ? "warning" : "error"} actions={action}>
      {place && (
        <button type="button" class="link" onClick={() => editor.goTo(place, tab)}>
          {header ? `${header}, line` : "Line"} {place.line}, column {place.column}
        </button>
      )}
      {place && ": "}
      {message}
    </Note>
  );
}

/** The texts of OpenCL C: the source, its headers and its IR. */
function Texts() {
  const store = useStore();
  const source = store.source.value;
  if (!source) return null;
  const headers = Object.keys(source.headers).map((name) => ({
    value: `header:${name}` as const,
    label: name,
  }));
  return (
    <Tabs<EditorTab>
      label="Texts"
      value={store.tab.value}
      choices={[{ value: "source", label: source.name }, ...headers, { value: "input", label: "LLVM IR" }]}
      onChange={(tab) => {
        store.wantedTab.value = tab;
      }}
    />
  );
}

function BuildBar() {
  const store = useStore();
  const [source, tab] = [store.source.value, store.tab.value];
  if (!source) return null;
  if (tab === "input") {
    const isOld = store.stale.value && !store.compiler.summary.value;
    return (
      <p class="build hint">
        {isOld
          ? "Stale: clang has not compiled the source as it stands."
          : "From clang. An edit here makes a document of its own."}
      </p>
    );
  }
  const header = headerOf(tab);
  const remove = () => {
    const headers = Object.fromEntries(Object.entries(source.headers).filter(([name]) => name !== header));
    store.fork({ source: { ...source, headers } });
  };
  return (
    <div class="build">
      <input
        aria-label="Build options"
        placeholder="Build options: -D, -O, -cl-std…"
        spellcheck={false}
        value={source.options}
        onInput={(event) => store.changeSource({ options: event.currentTarget.value })}
      />
      {header === null ? (
        <FileButton
          quiet
          multiple
          label="Add header"
          onFile={(...files) => store.notices.attempt(() => addHeaders(store, files))}
        />
      ) : (
        <button type="button" class="quiet" onClick={remove}>
          Remove header
        </button>
      )}
    </div>
  );
}

/** What was recognised, in one line, and what was skipped and guessed below it. */
function Recognised({ sentences: [first, ...rest] }: { sentences: string[] }) {
  if (rest.length === 0) return first ? <p class="recognised hint">{first}</p> : null;
  return (
    <details class="recognised hint">
      <summary>
        {first} (and {rest.length} more)
      </summary>
      {rest.map((sentence) => (
        <p>{sentence}</p>
      ))}
    </details>
  );
}

/** Where the selected line went, if it made no code. */
function useFate() {
  const { related, selection, session, compiler } = useStore();
  const [found, code] = [related.value, compiler.current.value];
  const hasNoCode = found?.stages.at(-1)?.rows.length === 0 && found.lines.length > 0;
  const wanted = code && hasNoCode && !(selection.value && "row" in selection.value) && found;
  const { value } = useAsync(
    async (abort) => {
      if (!wanted) return null;
      await pause(FATE_DELAY_MS, abort);
      return { of: wanted, fate: await session.ask("fate", wanted.lines, abort) };
    },
    [wanted],
  );
  return value?.of === wanted ? value.fate : null;
}

export function Editor() {
  const store = useStore();
  const host = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Binding | null>(null);
  useLayoutEffect(() => {
    if (!host.current) return;
    const binding = new Binding(store, host.current);
    setEditor(binding);
    return () => binding.dispose();
  }, [store]);

  const { kernels = [], titles = [], recognised = [], code } = store.compiler.outcome.value?.summary ?? {};
  // The list holds still until the next answer comes.
  const listed = useRef<ShownProblem[]>([]);
  if (!store.awaited.value) listed.current = problemsOf(store);
  const problems = listed.current.toSorted(
    (a, b) => Number(a.level === "warning") - Number(b.level === "warning"),
  );
  const [help, fate, { before }] = [editor?.help.value, useFate(), store.document.value];
  const controls = (
    <>
      <Texts />
      {kernels.length > 1 && (
        <Select
          bare={!!store.source.value}
          label="Kernel"
          value={code?.kernel ?? store.input.value.kernel ?? kernels[0] ?? null}
          choices={kernels.map((value, at) => ({ value, label: titles[at] ?? value }))}
          onChange={(kernel) => store.change({ kernel })}
        />
      )}
      {before !== null && (
        <IconButton icon="back" label={`Back to ${before}`} onClick={() => store.trail.back()} />
      )}
    </>
  );
  return (
    <Pane view="editor" controls={controls}>
      {store.source.value ? <BuildBar /> : <Recognised sentences={recognised} />}
      <div class="editor" ref={host} />
      {editor && problems.length > 0 && (
        <Scroller class="problems">
          {problems.slice(0, MOST_PROBLEMS).map((problem) => (
            <ProblemNote problem={problem} editor={editor} />
          ))}
          {problems.length > MOST_PROBLEMS && (
            <Note tone="info">And {problems.length - MOST_PROBLEMS} more.</Note>
          )}
        </Scroller>
      )}
      <Explanation>
        {fate && <p>{fate}</p>}
        {editor && help && problems.length === 0 && <Help hover={help} onGo={editor.goTo} />}
      </Explanation>
    </Pane>
  );
}
