import { batch } from "@preact/signals";
import type { TargetedEvent } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ArgumentForm, ArgumentKind, LaunchForm } from "../../protocol.ts";
import { type Content, trueInput } from "../../store/document.ts";
import { useAsync, useStore } from "../../store/hooks.ts";
import { FIRST_SEED } from "../../store/runner.ts";
import type { Store } from "../../store/store.ts";
import { FileButton, Note, Scroller } from "../../ui/controls.tsx";
import { grouped, messageOf } from "../../ui/format.ts";
import { download } from "../../ui/transfer.ts";

const SIZES = { global: "Global size", local: "Local size", offset: "Offset" } as const;
const NOTES: Partial<Record<ArgumentKind, string>> = {
  local: "local bytes",
  sameAs: "same as",
  null: "a null pointer",
};
const IMAGE_SIZES = ["width", "height", "depth", "layers"] as const;

function wholeNumbers(name: string, text: string) {
  const words = text.split(/[\s,×]+/).filter(Boolean);
  const wrong = words.find((word) => !/^\d{1,9}$/.test(word));
  if (wrong !== undefined || words.length === 0)
    throw new Error(`${name} takes whole numbers${wrong ? `, not “${wrong}”` : ""}.`);
  return words.map(Number);
}

/** The form as it now stands in the page. */
function read(form: LaunchForm, data: FormData): LaunchForm {
  const text = (name: string) => String(data.get(name));
  const sizes = Object.entries(SIZES).map(([key, name]) => [key, wholeNumbers(name, text(key))]);
  const argumentAt = (argument: ArgumentForm, index: number): ArgumentForm => {
    const present = IMAGE_SIZES.filter((key) => data.has(`${key} ${index}`));
    const sizes = present.map((key) => [
      key,
      wholeNumbers(`The ${key} of ${argument.name}`, text(`${key} ${index}`))[0],
    ]);
    return {
      ...argument,
      numbers: String(data.get(`numbers ${index}`) ?? argument.numbers),
      elementType: String(data.get(`type ${index}`) ?? argument.elementType),
      image: argument.image && {
        ...argument.image,
        format: text(`format ${index}`),
        ...Object.fromEntries(sizes),
      },
    };
  };
  return { ...form, ...Object.fromEntries(sizes), arguments: form.arguments.map(argumentAt) };
}

function Argument({
  argument: { name, kind, elementType, numbers, omitted, image },
  index,
  onArray,
}: {
  argument: ArgumentForm;
  index: number;
  onArray(file: File): void;
}) {
  const types = useStore().compiler.catalog.value?.elementTypes ?? [];
  const field = {
    name: `numbers ${index}`,
    "aria-label": `Argument ${name}`,
    defaultValue: numbers,
    spellcheck: false,
  };
  return (
    <div class="argument">
      <code title={name}>{name}</code>
      {kind === "buffer" && !image && <FileButton quiet label="Open .npy" onFile={onArray} />}
      {kind in NOTES ? (
        <span class="hint">{NOTES[kind]}</span>
      ) : (
        <select name={`type ${index}`} aria-label={`Type of ${name}`}>
          {types.map((type) => (
            <option key={type} selected={type === elementType || undefined}>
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
        <textarea {...field} rows={2} title="Numbers, or such as: count 1024 random 0 1" />
      ) : (
        kind !== "null" && <input {...field} />
      )}
      {image && (
        <div class="sizes">
          {(["format", ...IMAGE_SIZES] as const).map(
            (key) =>
              image[key] !== null && (
                <label key={key}>
                  {key} <input name={`${key} ${index}`} defaultValue={String(image[key])} />
                </label>
              ),
          )}
        </div>
      )}
    </div>
  );
}

/** A launch that the user has typed or opened is never written over: another makes a new document. */
export function setLaunch(store: Store, part: Pick<Content, "launch" | "expected">) {
  const content = store.content.peek();
  if (content.launch === null || content.launch === part.launch || proposals.has(content.launch))
    store.update(part);
  else store.open({ ...content, input: trueInput(content), ...part, origin: "made" });
}

/** Those that the button has made, which it can make again. */
const proposals = new Set<string>();

/** The launch in use, as a form. It is drawn anew for a launch from elsewhere, but not for one typed into it. */
export function useLaunch() {
  const { session, runner, compiler } = useStore();
  const [code, { launch }] = [compiler.code.value, runner.inputs.value];
  const typed = useRef({ launch, count: 0 });
  if (typed.current.launch !== launch) typed.current = { launch, count: typed.current.count + 1 };
  const { count } = typed.current;
  const failed = useRef(false);
  const loading = useAsync(
    async (abort) => {
      if (code?.notRunnable !== null) return null;
      const inputs = runner.inputs.peek();
      const { launch: text } = await runner.resolve(inputs);
      const form = await session.ask("launch_form", text, abort);
      const isStandIn = inputs.launch !== null && inputs.launch !== text;
      const shape = form.arguments.map(({ name, kind }) => `${kind} ${name}`);
      return { key: [count, isStandIn, form.kernel, ...shape].join(), text, form, isStandIn };
    },
    // A result shows that what kept the form from loading has passed.
    [code, count, runner.result.value !== null && failed.current],
  );
  failed.current ||= loading.error !== null;
  return { ...loading, typed };
}

/** The launch, to edit as numbers. */
export function Launch({ value, error, typed }: ReturnType<typeof useLaunch>) {
  const store = useStore();
  const { session, runner, notices } = store;
  const [seed, setSeed] = useState(FIRST_SEED);
  // What is wrong in a field goes with the field.
  useLayoutEffect(
    () => () => {
      runner.formError.value = null;
    },
    [value?.key],
  );

  function onInput({ currentTarget, target }: TargetedEvent<HTMLFormElement>) {
    if (!value || (target as HTMLInputElement).type === "file") return;
    const write = async () => {
      const form = read(value.form, new FormData(currentTarget));
      const launch = await session.ask("launch_text", { launch: value.text, form });
      if (value.isStandIn) return setLaunch(store, { launch, expected: null });
      typed.current.launch = launch;
      batch(() => {
        store.update({ launch });
        runner.formError.value = null;
      });
    };
    // In turn, so that the last change has the last word.
    runner.formRead = runner.formRead.then(write).catch((problem) => {
      runner.formError.value = messageOf(problem);
    });
  }

  const open = async (file: File) => {
    const launch = await session.ask("adopt_launch", await file.text());
    // Results that were opened before any launch are those of the first.
    const { launch: before, expected } = store.content.peek();
    const keeps = !value?.isStandIn && before === (await session.ask("propose_launch", FIRST_SEED));
    if (keeps) store.update({ launch });
    else setLaunch(store, { launch, expected: before === launch ? expected : null });
  };
  const openArray = async (argument: number, file: File) => {
    const [{ launch }, bytes] = [
      await runner.resolve(await runner.settled()),
      new Uint8Array(await file.arrayBuffer()),
    ];
    setLaunch(store, {
      launch: await session.ask("launch_array", { launch, argument, bytes }),
      expected: null,
    });
  };
  const propose = async () => {
    setSeed(seed + 1);
    const launch = await session.ask("propose_launch", seed + 1);
    proposals.add(launch);
    setLaunch(store, { launch, expected: null });
  };
  const save = async () => download("launch.json", (await runner.resolve(await runner.settled())).launch);

  const problem = runner.formError.value ?? error;
  return (
    <div class="launch">
      <div class="pane-bar">
        <h3>Launch</h3>
        <button type="button" onClick={() => notices.attempt(propose)}>
          Propose
        </button>
        <FileButton label="Open launch" onFile={(file) => notices.attempt(() => open(file))} />
        <button type="button" onClick={() => notices.attempt(save)}>
          Save
        </button>
      </div>
      {problem && <Note tone="error">{problem}</Note>}
      {value?.isStandIn && (
        <Note tone="info">The last launch was for another kernel, so this one is a proposal.</Note>
      )}
      <Scroller>
        {value && (
          <form
            key={value.key}
            aria-label="Launch"
            onInput={onInput}
            onSubmit={(event) => event.preventDefault()}
          >
            <div class="sizes">
              {(["global", "local", "offset"] as const).map((key) => (
                <label key={key}>
                  {SIZES[key]} <input name={key} defaultValue={value.form[key].join(", ")} />
                </label>
              ))}
            </div>
            {value.form.arguments.map((argument, index) => (
              <Argument
                argument={argument}
                index={index}
                onArray={(file) => notices.attempt(() => openArray(index, file))}
              />
            ))}
          </form>
        )}
      </Scroller>
    </div>
  );
}
