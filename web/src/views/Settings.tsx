import { useState } from "preact/hooks";
import type { Setting } from "../protocol.ts";
import { useStore } from "../store/hooks.ts";
import { Checkbox, type Choice, plainChoices, Select } from "../ui/controls.tsx";

/** The widths, after the choice that stands for none. */
export const simdChoices = (none: string): Choice<string>[] => [
  { value: "", label: none },
  ...plainChoices(["8", "16"]),
];

interface Props {
  values: Record<string, string>;
  /** What an absent key means, where that is not its default. */
  absent?: string;
  onChange(values: Record<string, string>): void;
}

interface ControlProps {
  setting: Setting;
  /** Undefined stands for an absent key. */
  value: string | undefined;
  absent: string | undefined;
  onChange(value: string | undefined): void;
}

function Control({ setting: { key, form }, value, absent, onChange }: ControlProps) {
  const [typed, setTyped] = useState(value ?? "");
  if ("oneOf" in form) {
    const choices = [...(absent ? [{ value: "", label: absent }] : []), ...plainChoices(form.oneOf)];
    const unset = choices[0]?.value ?? "";
    return (
      <Select
        label={key}
        value={value ?? unset}
        choices={choices}
        onChange={(next) => onChange(next === unset ? undefined : next)}
      />
    );
  }
  if ("number" in form) {
    // A number that is out of range is passed on all the same, and the compiler says why it is refused.
    const onInput = (text: string) => {
      setTyped(text);
      onChange(text.trim() || undefined);
    };
    return (
      <label class="field">
        <span>{key}</span>
        <input
          inputMode="numeric"
          placeholder={absent ?? `${form.number.least} to ${form.number.most}`}
          value={typed}
          onInput={(event) => onInput(event.currentTarget.value)}
        />
      </label>
    );
  }
  const chosen = value?.split(/[\s,]+/) ?? [];
  const toggle = (toggled: string, isOn: boolean) => {
    const names = form.anyOf
      .map(({ name }) => name)
      .filter((name) => (name === toggled ? isOn : chosen.includes(name)));
    onChange(names.join() || undefined);
  };
  return (
    <details>
      <summary>
        <span>{key}</span> <span class="hint">{value ?? absent ?? "none"}</span>
      </summary>
      {form.anyOf.map(({ name, title }) => (
        <Checkbox
          key={name}
          label={`${name}: ${title}`}
          checked={chosen.includes(name)}
          onChange={(isOn) => toggle(name, isOn)}
        />
      ))}
    </details>
  );
}

/** A control for each of the compiler's settings. */
export function Settings({ values, absent, onChange }: Props) {
  const settings = useStore().compiler.catalog.value?.settings ?? [];
  return (
    <>
      {settings.map((setting) => {
        const { [setting.key]: value, ...others } = values;
        const set = (next: string | undefined) =>
          onChange(next === undefined ? others : { ...others, [setting.key]: next });
        return (
          <div key={setting.key} class="setting">
            <Control setting={setting} value={value} absent={absent} onChange={set} />
            {!absent && <p class="hint">{setting.help}</p>}
          </div>
        );
      })}
    </>
  );
}
