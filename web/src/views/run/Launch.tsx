import type { TargetedEvent } from "preact";
import { useRef, useState } from "preact/hooks";
import type { ArgumentForm, LaunchForm } from "../../protocol.ts";
import { useAsync, useStore } from "../../store/hooks.ts";
import { FIRST_SEED } from "../../store/runner.ts";
import { FileButton, Note, Scroller } from "../../ui/controls.tsx";
import { messageOf } from "../../ui/format.ts";
import { download } from "../../ui/transfer.ts";

const SIZES = { global: "Global size", local: "Local size", offset: "Offset" } as const;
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
      numbers: text(`numbers ${index}`),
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
  argument: { name, kind, elementType, numbers, image },
  index,
}: {
  argument: ArgumentForm;
  index: number;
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
      {kind === "local" ? (
        <span class="hint">local bytes</span>
      ) : (
        <select name={`type ${index}`} aria-label={`Type of ${name}`}>
          {types.map((type) => (
            <option key={type} selected={type === elementType || undefined}>
              {type}
            </option>
          ))}
        </select>
      )}
      {kind === "buffer" ? <textarea {...field} rows={2} /> : <input {...field} />}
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

/** The launch, to edit as numbers. */
export function Launch() {
  const { session, runner, compiler, notices } = useStore();
  const code = compiler.code.value;
  const [seed, setSeed] = useState(FIRST_SEED);
  // The form is drawn anew for a launch from elsewhere, but not for one that it has just made itself.
  const drawn = useRef({ own: runner.launch.value, count: 0 });
  if (drawn.current.own !== runner.launch.value)
    drawn.current = { own: runner.launch.value, count: drawn.current.count + 1 };

  const { value, error } = useAsync(
    async (abort) => {
      runner.formError.value = null;
      if (!code) return null;
      const text = await runner.launchFor(code.kernel);
      const own = runner.launch.peek();
      const replaced = own && !own.sample && own.text !== text ? own : null;
      return { key: text, replaced, form: await session.ask("launch_form", text, abort) };
    },
    [code, drawn.current.count],
  );

  function onInput({ currentTarget }: TargetedEvent<HTMLFormElement>) {
    const write = async (form: LaunchForm) => {
      const text = await session.ask("launch_text", read(form, new FormData(currentTarget)));
      drawn.current.own = { text, sample: false };
      runner.launch.value = drawn.current.own;
      runner.formError.value = null;
    };
    if (!value) return;
    runner.formRead = write(value.form).catch((problem) => {
      runner.formError.value = messageOf(problem);
    });
  }

  const adopt = (get: () => Promise<string>) =>
    notices.attempt(async () => {
      const text = await get();
      if (!(await runner.isFor(text, code?.kernel))) {
        const { kernel } = await session.ask("launch_form", text);
        throw new Error(`That launch is for the kernel “${kernel}”, and this is “${code?.kernel}”.`);
      }
      runner.launch.value = { text, sample: false };
    });
  const propose = () => {
    setSeed(seed + 1);
    return session.ask("propose_launch", seed + 1);
  };
  const save = async () => {
    if (code) download("launch.json", await runner.launchFor(code.kernel));
  };

  const problem = runner.formError.value ?? error;
  return (
    <div class="launch">
      <div class="pane-bar">
        <h3>Launch</h3>
        <button type="button" onClick={() => adopt(propose)}>
          Propose
        </button>
        <FileButton label="Open launch" onFile={(file) => adopt(() => file.text())} />
        <button type="button" onClick={() => notices.attempt(save)}>
          Save
        </button>
      </div>
      {problem && <Note tone="error">{problem}</Note>}
      {value?.replaced && value.replaced === runner.launch.value && (
        <Note tone="warning">Your launch is for another kernel, so this one is a proposal.</Note>
      )}
      <Scroller>
        {value && (
          <form
            key={`${drawn.current.count} ${value.key}`}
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
              <Argument argument={argument} index={index} />
            ))}
          </form>
        )}
      </Scroller>
    </div>
  );
}
