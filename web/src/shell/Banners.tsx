import { useStore } from "../store/hooks.ts";
import type { Notice, Topic } from "../store/notices.ts";
import { copyReport } from "../store/sharing.ts";
import { Note } from "../ui/controls.tsx";
import { IconButton } from "../ui/Icon.tsx";
import { Inquiries } from "../views/run/Inquiries.tsx";

const action = (label: string, act: () => void) => (
  <button key={label} type="button" onClick={act}>
    {label}
  </button>
);

const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);

function ClangDownload() {
  const {
    download: { value: download },
    isNeeded,
  } = useStore().builder;
  if (download?.state === "running") {
    return (
      <Note tone="info" actions={action("Stop the download", download.stop)}>
        Fetching clang, once, to compile OpenCL C here.{" "}
        <progress aria-label="Download of clang" value={download.done} max={download.total} />{" "}
        <span aria-hidden="true">
          {megabytes(download.done)} of {megabytes(download.total)} MB
        </span>
      </Note>
    );
  }
  if (!download || !isNeeded.value) return null;
  return (
    <Note
      tone={download.why ? "warning" : "info"}
      actions={action(download.why ? "Try again" : "Download clang", download.start)}
    >
      {download.why} This needs clang, which is {megabytes(download.total)} MB and is kept for later visits.
    </Note>
  );
}

/** What concerns the whole playground: a crash, an undone fix, a slow compile, and the notices. */
export function Banners() {
  const store = useStore();
  const { compiler, notices } = store;
  const [internalError, undone] = [
    compiler.internalError.value,
    !store.tour.value && compiler.code.value?.undone,
  ];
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
        <Note tone="error" actions={[report, compiler.crash.value === null && <Inquiries key="inquiries" />]}>
          <b>Internal error.</b> This is a fault in genplay, and your next edit compiles again.{" "}
          <code>{internalError}</code>
        </Note>
      )}
      <ClangDownload />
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
      {(Object.entries(notices.shown.value) as [Topic, Notice][])
        .filter(([, { holds }]) => holds?.() ?? true)
        .map(([topic, { tone, text, excerpt, actions = [] }]) => (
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
        ))}
    </div>
  );
}
