import type { ComponentChildren, TargetedKeyboardEvent } from "preact";
import { useId } from "preact/hooks";
import type { Verdict } from "../protocol.ts";
import { classes } from "./format.ts";
import { Icon } from "./Icon.tsx";

export interface Choice<T extends string> {
  value: T;
  label: string;
  /** The heading that a `Select` lists it under. */
  group?: string;
}

interface ChoiceProps<T extends string> {
  label: string;
  value: T | null;
  choices: readonly Choice<T>[];
  onChange(value: T): void;
}

export const plainChoices = <T extends string>(values: readonly T[]): Choice<T>[] =>
  values.map((value) => ({ value, label: value }));

/** A `<select>`. With `bare`, its label is for assistive technology alone. */
export function Select<T extends string>(props: ChoiceProps<T> & { bare?: boolean; disabled?: boolean }) {
  const id = useId();
  return (
    <span class="field">
      <label for={id} class={classes(props.bare && "unseen")}>
        {props.label}
      </label>
      <select
        id={id}
        value={props.value ?? ""}
        disabled={props.disabled}
        onChange={(event) => props.onChange(event.currentTarget.value as T)}
      >
        {[...Map.groupBy(props.choices, ({ group }) => group)].map(([group, choices]) => {
          const options = choices.map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ));
          return group === undefined ? (
            options
          ) : (
            <optgroup key={group} label={group}>
              {options}
            </optgroup>
          );
        })}
      </select>
    </span>
  );
}

/** A few exclusive choices, all in sight. */
export function Segments<T extends string>({ label, value, choices, onChange }: ChoiceProps<T>) {
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {choices.map((choice) => (
        <label key={choice.value}>
          <input
            type="radio"
            name={name}
            checked={choice.value === value}
            onChange={() => onChange(choice.value)}
          />
          {choice.label}
        </label>
      ))}
    </div>
  );
}

export function Tabs<T extends string>({ label, value, choices, onChange }: ChoiceProps<T>) {
  const moveFocus = ({ key, currentTarget: tab }: TargetedKeyboardEvent<HTMLElement>) => {
    const neighbour = { ArrowLeft: tab.previousElementSibling, ArrowRight: tab.nextElementSibling }[key];
    if (neighbour instanceof HTMLElement) neighbour.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label={label}>
      {choices.map((choice) => (
        <button
          key={choice.value}
          type="button"
          role="tab"
          aria-selected={choice.value === value}
          tabIndex={choice.value === (value ?? choices[0]?.value) ? 0 : -1}
          onKeyDown={moveFocus}
          onClick={() => onChange(choice.value)}
        >
          {choice.label}
        </button>
      ))}
    </div>
  );
}

export function Checkbox(props: { label: string; checked: boolean; onChange(checked: boolean): void }) {
  return (
    <label class="field">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}

/** A button that asks for a file. */
export function FileButton(props: {
  label: string;
  quiet?: boolean;
  multiple?: boolean;
  disabled?: boolean;
  onFile(file: File, ...more: File[]): void;
}) {
  const choose = () => {
    const input = Object.assign(document.createElement("input"), {
      type: "file",
      multiple: !!props.multiple,
    });
    input.onchange = () => {
      const [file, ...more] = input.files ?? [];
      if (file) props.onFile(file, ...more);
    };
    input.click();
  };
  return (
    <button type="button" class={classes(props.quiet && "quiet")} disabled={props.disabled} onClick={choose}>
      {props.label}
    </button>
  );
}

export type Tone = "info" | "good" | "warning" | "error";

export const VERDICT_TONES: Record<Verdict, Tone> = {
  right: "good",
  doubtful: "warning",
  failed: "error",
  unchecked: "info",
};

export const TONE_ICONS = { info: "info", good: "check", warning: "warning", error: "warning" } as const;

/** A sentence in a coloured strip, with any buttons that act on it. */
export function Note(props: { tone: Tone; children: ComponentChildren; actions?: ComponentChildren }) {
  return (
    <div class={classes("note", props.tone)} role={props.tone === "error" ? "alert" : "status"}>
      <Icon name={TONE_ICONS[props.tone]} />
      <span class="says">{props.children}</span>
      {props.actions && <span class="actions">{props.actions}</span>}
    </div>
  );
}

/** Content that may overflow, and that the keyboard can therefore reach and scroll. */
export function Scroller(props: { class?: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling box must take the focus
    <div class={classes("scroller", props.class)} tabIndex={0}>
      {props.children}
    </div>
  );
}
