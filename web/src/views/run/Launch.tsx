import { useRef } from "preact/hooks";
import type { ArgumentForm, ArgumentKind } from "../../protocol.ts";
import type { Fields } from "../../store/document.ts";
import { type Loading, useAsync, useStore } from "../../store/hooks.ts";
import { IMAGE_SIZES, type ShownLaunch, SIZES } from "../../store/launcher.ts";
import { FileButton, Note, Scroller } from "../../ui/controls.tsx";
import { grouped } from "../../ui/format.ts";
import { download } from "../../ui/transfer.ts";

const NOTES: Partial<Record<ArgumentKind, string>> = {
  local: "local bytes",
  sameAs: "same as",
  null: "a null pointer",
};

/** A field starts with what was typed into it, if that has yet to be read. */
const field = (typed: Fields, name: string, value: string) => ({ name, defaultValue: typed[name] ?? value });

function Argument(props: { argument: ArgumentForm; index: number; typed: Fields }) {
  const { compiler, launcher, notices } = useStore();
  const { index, typed } = props;
  const { name, kind, elementType, numbers, omitted, image } = props.argument;
  const types = compiler.catalog.value?.elementTypes ?? [];
  const values = {
    ...field(typed, `numbers ${index}`, numbers),
    "aria-label": `Argument ${name}`,
    spellcheck: false,
  };
  const openArray = (file: File) => notices.attempt(() => launcher.openArray(index, file));
  return (
    <div class="argument">
      <code title={name}>{name}</code>
      {kind === "buffer" && !image && <FileButton quiet label="Open .npy" onFile={openArray} />}
      {kind in NOTES ? (
        <span class="hint">{NOTES[kind]}</span>
      ) : (
        <select name={`type ${index}`} aria-label={`Type of ${name}`}>
          {types.map((type) => (
            <option key={type} selected={type === (typed[`type ${index}`] ?? elementType) || undefined}>
              {type}
            </option>
          ))}
        </select>
      )}
      {omitted > 0 ? (
        <p class="long hint">
          {numbers} and {grouped(omitted)} more, too many to edit here
        </p>
      ) : kind === "buffer" ? (
        <textarea {...values} rows={2} title="Numbers, or such as: count 1024 random 0 1" />
      ) : (
        kind !== "null" && <input {...values} />
      )}
      {image && (
        <div class="sizes">
          {(["format", ...IMAGE_SIZES] as const).map(
            (key) =>
              image[key] !== null && (
                <label key={key}>
                  {key} <input {...field(typed, `${key} ${index}`, String(image[key]))} />
                </label>
              ),
          )}
        </div>
      )}
    </div>
  );
}

function Form({ shown }: { shown: ShownLaunch }) {
  const { launcher, document } = useStore();
  const typed = useRef(document.peek().unread.peek()?.fields ?? {}).current;
  return (
    <form
      aria-label="Launch"
      onInput={({ currentTarget }) =>
        launcher.type(shown, Object.fromEntries(new FormData(currentTarget)) as Fields)
      }
      onSubmit={(event) => event.preventDefault()}
    >
      <div class="sizes">
        {(["global", "local", "offset"] as const).map((key) => (
          <label key={key}>
            {SIZES[key]} <input {...field(typed, key, shown.form[key].join(", "))} />
          </label>
        ))}
      </div>
      {shown.form.arguments.map((argument, index) => (
        <Argument argument={argument} index={index} typed={typed} />
      ))}
    </form>
  );
}

/** The launch in use, and whether it is a proposal in place of another kernel's. */
export function useLaunch() {
  const { launcher, runner, compiler } = useStore();
  const code = compiler.code.value;
  const failed = useRef(false);
  const loading = useAsync(
    (abort) => (code?.notRunnable === null ? launcher.load(abort) : null),
    // A result shows that what kept the form from loading has passed.
    [code, launcher.edition.value, runner.result.value !== null && failed.current],
  );
  failed.current ||= loading.error !== null;
  const { launch } = runner.inputs.value;
  return { ...loading, isStandIn: launch !== null && launch === loading.value?.standsInFor };
}

/** The launch, to edit as numbers. */
export function Launch({ value, error, isStandIn }: Loading<ShownLaunch> & { isStandIn: boolean }) {
  const { launcher, runner, notices, stale } = useStore();
  const save = async () => download("launch.json", (await runner.resolve(await runner.settled())).launch);
  const problem = runner.inputs.value.formError ?? error;
  return (
    <fieldset class="launch" disabled={stale.value}>
      <div class="pane-bar">
        <h3>Launch</h3>
        <button type="button" onClick={() => notices.attempt(() => launcher.propose())}>
          Propose
        </button>
        <FileButton label="Open launch" onFile={(file) => notices.attempt(() => launcher.open(file))} />
        <button type="button" onClick={() => notices.attempt(save)}>
          Save
        </button>
      </div>
      {problem && <Note tone="error">{problem}</Note>}
      {isStandIn && (
        <Note tone="info">The last launch was for another kernel, so this one is a proposal.</Note>
      )}
      <Scroller>{value && <Form key={value.key} shown={value} />}</Scroller>
    </fieldset>
  );
}
