import { useStore } from "../store/hooks.ts";
import type { Notice, Topic } from "../store/notices.ts";
import { copyReport } from "../store/sharing.ts";
import { Note } from "../ui/controls.tsx";
import { IconButton } from "../ui/Icon.tsx";
import { Shrink } from "../views/run/Shrink.tsx";

const action = (label: string, act: () => void) => (
  <button key={label} type="button" onClick={act}>
    {label}
  </button>
);

/** What concerns the whole playground: a crash, an undone fix, a slow compile, and the notices. */
export function Banners() {
  const store = useStore();
  const { compiler, notices } = store;
  const [internalError, undone] = [compiler.internalError.value, compiler.code.value?.undone];
  const held = compiler.holding.value && compiler.held.value;

  const release = () => {
    compiler.held.value = null;
  };
  const mend = () => {
    const { undo: _, ...settings } = store.input.value.settings;
    store.change({ settings });
  };
  const report = action("Copy report", () => notices.attempt(() => copyReport(store)));

  return (
    <div class="banners">
      {internalError !== null && (
        // A panic would end the worker at each attempt, so only a fault that a verifier caught can be shrunk here.
        <Note
          tone="error"
          actions={[report, compiler.crash.value === null && <Shrink key={internalError} />]}
        >
          <b>Internal error.</b> This is a fault in genplay, and your next edit compiles again.{" "}
          <code>{internalError}</code>
        </Note>
      )}
      {held && (
        <Note tone="warning" actions={action("Compile", release)}>
          {held.reason}
        </Note>
      )}
      {compiler.slow.value && (
        <Note tone="info" actions={action("Stop compiling", () => compiler.stop())}>
          Compiling…
        </Note>
      )}
      {undone && (
        <Note tone="warning" actions={action("Put the fix back", mend)}>
          {undone}
        </Note>
      )}
      {(Object.entries(notices.shown.value) as [Topic, Notice][]).map(
        ([topic, { tone, text, excerpt, actions = [] }]) => (
          <Note
            key={topic}
            tone={tone}
            actions={[
              ...actions.map(({ label, act }) => action(label, act)),
              <IconButton key="close" icon="close" label="Dismiss" onClick={() => notices.dismiss(topic)} />,
            ]}
          >
            {text}
            {excerpt && (
              <textarea
                readOnly
                aria-label="Text to copy"
                value={excerpt}
                onFocus={(event) => event.currentTarget.select()}
              />
            )}
          </Note>
        ),
      )}
    </div>
  );
}
