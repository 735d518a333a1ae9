import { useStore } from "../store/hooks.ts";
import { type Choice, plainChoices, Select } from "../ui/controls.tsx";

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

/** A picker for each of the compiler's settings. */
export function Settings({ values, absent, onChange }: Props) {
  const settings = useStore().compiler.catalog.value?.settings ?? [];
  return (
    <>
      {settings.map(({ key, help, values: known }) => {
        const choices = [...(absent ? [{ value: "", label: absent }] : []), ...plainChoices(known)];
        const unset = choices[0]?.value ?? "";
        const { [key]: value = unset, ...others } = values;
        return (
          <div key={key} class="setting">
            <Select
              label={key}
              value={value}
              choices={choices}
              onChange={(next) => onChange(next === unset ? others : { ...others, [key]: next })}
            />
            {!absent && <p class="hint">{help}</p>}
          </div>
        );
      })}
    </>
  );
}
