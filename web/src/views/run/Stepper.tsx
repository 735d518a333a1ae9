import type { FlagValue, OperandValues, Writer } from "../../protocol.ts";
import { useStore } from "../../store/hooks.ts";
import type { Destination, Runner } from "../../store/runner.ts";
import { BINARY } from "../../store/store.ts";
import { Scroller } from "../../ui/controls.tsx";
import { clamp, classes, hex, range } from "../../ui/format.ts";
import { IconButton } from "../../ui/Icon.tsx";
import { RowLink, Tokens } from "../parts.tsx";
import { Divergence } from "./Divergence.tsx";

/** Moves through a thread, and selects the instruction that it comes to. */
export function useStepping() {
  const store = useStore();
  const reach = async (place: Destination) => store.pick(BINARY, (await store.runner.goTo(place)).row);
  return {
    go: (place: Destination) => store.notices.attempt(() => reach(place)),
    /** Goes to the step that wrote a value, or says that there is `none`. */
    follow: (search: Promise<Writer | null>, none: string, elementType: string) =>
      store.notices.attempt(async () => {
        const writer = await search;
        if (writer) await reach({ ...writer, elementType });
        else store.notices.post("action", { tone: "info", text: none });
      }),
  };
}

/** In hex, with a question mark for each digit that has an undefined bit. */
const flagDigits = ({ bits, undefined: unknown }: FlagValue) =>
  [12, 8, 4, 0].map((shift) => ((unknown >> shift) & 15 ? "?" : hex((bits >> shift) & 15))).join("");

function Lanes({ step }: { step: NonNullable<Runner["step"]["value"]> }) {
  const { session } = useStore();
  const { follow } = useStepping();
  const lanes = Math.max(0, ...step.operands.map((operand) => operand.lanes.length));
  const trace = (operand: number, lane: number, elementType: string) =>
    follow(
      session.ask("trace_operand", { thread: step.thread, step: step.step, operand, lane }),
      "That value is as the thread began.",
      elementType,
    );
  // As the instruction spells it, unless it is one of a message's several registers.
  const nameOf = ({ role, text }: OperandValues) =>
    (step.operands.filter((other) => other.role === role).length === 1 &&
      step.tokens.find((token) => token.role === role)?.text.replace(/<.*>/, "")) ||
    text;
  return (
    <table class="lanes" aria-label="Lanes">
      <thead>
        <tr>
          <th>lane</th>
          <th>mask</th>
          {step.operands.map((operand) => (
            <th class={operand.role}>{nameOf(operand)}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {range(lanes).map((lane) => {
          const on = ((step.mask >>> lane) & 1) === 1;
          const traced = lane === step.lane;
          return (
            <tr
              key={lane}
              class={classes(!on && "hint")}
              aria-current={traced}
              ref={(row) => (traced ? row?.scrollIntoView({ block: "nearest" }) : undefined)}
            >
              <th scope="row">{lane}</th>
              <td>{on ? "on" : "off"}</td>
              {step.operands.map(({ role, lanes: values, elementType }, operand) => {
                const value = values[lane] === null ? "undefined" : values[lane];
                return (
                  <td class={classes(traced && operand === step.operand && "traced")}>
                    {role === "destination" || value === undefined ? (
                      value
                    ) : (
                      <button
                        type="button"
                        class="link"
                        title="Go to the step that wrote this"
                        onClick={() => trace(operand, lane, elementType)}
                      >
                        {value}
                      </button>
                    )}
                  </td>
                );
              })}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

/** One thread, an instruction at a time. */
export function Stepper({ threads }: { threads: number }) {
  const step = useStore().runner.step.value;
  const { go } = useStepping();
  if (!step) return null;
  const { thread, steps } = step;
  const number = (label: string, value: number, count: number, onChange: (value: number) => void) => (
    <label class="field">
      {label}
      <input
        type="number"
        min={0}
        max={count - 1}
        value={value}
        onChange={(event) =>
          onChange(clamp(Math.trunc(event.currentTarget.valueAsNumber) || 0, 0, count - 1))
        }
      />
    </label>
  );
  const by = (distance: number) => go({ thread, step: clamp(step.step + distance, 0, steps - 1) });
  return (
    <section class="stepper" aria-label="Stepper">
      <div class="pane-bar">
        {number("Thread", thread, threads, (next) => go({ thread: next, step: 0 }))}
        {number("Step", step.step, steps, (next) => go({ thread, step: next }))}
        <span class="hint">of {steps}</span>
        <span>
          <IconButton
            icon="first"
            label="Back to a breakpoint"
            onClick={() => go({ thread, step: step.step, seek: "backwards" })}
          />
          <IconButton icon="previous" label="Step back" onClick={() => by(-1)} />
          <IconButton icon="next" label="Step forwards" onClick={() => by(1)} />
          <IconButton
            icon="last"
            label="On to a breakpoint"
            onClick={() => go({ thread, step: step.step, seek: "forwards" })}
          />
        </span>
      </div>
      <Divergence thread={thread} step={step.step} onPick={(next) => go({ thread, step: next })} />
      <p class="subject" role="status">
        <RowLink row={step.row} /> <Tokens tokens={step.tokens} />
      </p>
      <p class="subject hint">
        <code>
          mask {hex(step.active, 4)}
          {step.flags.map((flag) => ` · ${flag.name} ${flagDigits(flag)}`)}
        </code>
      </p>
      <Scroller>
        <Lanes step={step} />
      </Scroller>
    </section>
  );
}
