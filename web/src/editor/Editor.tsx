import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Problem } from "../protocol.ts";
import { useStore } from "../store/hooks.ts";
import { Note, plainChoices, Scroller, Select } from "../ui/controls.tsx";
import { Explanation, Pane } from "../views/parts.tsx";
import { Binding } from "./binding.tsx";
import { Help } from "./Help.tsx";

const MOST_PROBLEMS = 50;

function ProblemNote({
  problem: { level, message, place, fix },
  editor,
}: {
  problem: Problem;
  editor: Binding;
}) {
  const { input, compiler } = useStore();
  // A fix's positions are those of the text that was compiled.
  const current = compiler.outcome.value?.input === input.value;
  const action = fix && (
    <button type="button" disabled={!current} onClick={() => editor.apply(fix)}>
      {fix.range.from === fix.range.to ? "Insert" : "Change to"} <code>{fix.insert.trim()}</code>
    </button>
  );
  return (
    <Note tone={level === "warning" ? "warning" : "error"} actions={action}>
      {place && (
        <button type="button" class="link" onClick={() => editor.goTo(place)}>
          Line {place.line}, column {place.column}
        </button>
      )}
      {place && ": "}
      {message}
    </Note>
  );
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

  const { kernels = [], recognised = [], problems = [], code } = store.compiler.outcome.value?.summary ?? {};
  const help = editor?.help.value;
  const errorsFirst = problems.toSorted(
    (a, b) => Number(a.level === "warning") - Number(b.level === "warning"),
  );
  const picker = kernels.length > 1 && (
    <Select
      label="Kernel"
      value={code?.kernel ?? store.input.value.kernel}
      choices={plainChoices(kernels)}
      onChange={(kernel) => store.change({ kernel })}
    />
  );
  return (
    <Pane view="editor" controls={picker}>
      <Scroller class="recognised hint">
        {recognised.map((sentence) => (
          <p>{sentence}</p>
        ))}
      </Scroller>
      <div class="editor" ref={host} />
      {editor && problems.length > 0 && (
        <Scroller class="problems">
          {errorsFirst.slice(0, MOST_PROBLEMS).map((problem) => (
            <ProblemNote problem={problem} editor={editor} />
          ))}
          {problems.length > MOST_PROBLEMS && (
            <Note tone="info">And {problems.length - MOST_PROBLEMS} more.</Note>
          )}
        </Scroller>
      )}
      {problems.length === 0 && (
        <Explanation>
          {help ? (
            <Help hover={help} onGo={editor.goTo} />
          ) : (
            <p class="hint">It compiles as you type. Pick a line to follow it through every view.</p>
          )}
        </Explanation>
      )}
    </Pane>
  );
}
