import { useState } from "preact/hooks";
import type { Edit, Field } from "../protocol.ts";
import { useAnswer, useStore } from "../store/hooks.ts";
import { BINARY } from "../store/store.ts";
import { Checkbox, Note, Scroller } from "../ui/controls.tsx";
import { classes, hex } from "../ui/format.ts";
import { IconButton } from "../ui/Icon.tsx";
import { Bits } from "./Bits.tsx";
import { Faults, RowLink, Tokens, textOf } from "./parts.tsx";
import { Region } from "./Region.tsx";

const bitsOf = ({ bits }: Field) =>
  bits.map(([high, low]) => (high === low ? high : `${high}:${low}`)).join(", ");

/** An input that shows `value`, except that what is being typed in it is left alone. */
function LiveInput({ label, value, onInput }: { label: string; value: string; onInput(text: string): void }) {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <input
      aria-label={label}
      spellcheck={false}
      value={typed ?? value}
      onInput={({ currentTarget }) => {
        setTyped(currentTarget.value);
        onInput(currentTarget.value);
      }}
      onBlur={() => setTyped(null)}
    />
  );
}

/** One instruction of the binary: each of its bits, the registers that it touches, and edits to it. */
export function Inspector({ row }: { row: number }) {
  const store = useStore();
  const [edits, setEdits] = useState<Edit[]>([]);
  const [pointed, setPointed] = useState<string | null>(null);
  const original = useAnswer("instruction", { row, edits: [] });
  const edited = useAnswer("instruction", edits.length > 0 ? { row, edits } : undefined);
  const instruction = edited.value ?? original.value;
  const error = edited.error ?? original.error;
  const code = store.compiler.code.value;

  function setField(name: string, value: string) {
    const others = edits.filter((edit) => !("field" in edit && edit.field.name === name));
    setEdits([...others, { field: { name, value } }]);
  }

  async function apply() {
    const text = await store.session.ask("patch", { row, edits });
    store.replaceText(text, { origin: "made" });
    store.pick(BINARY, row);
  }

  return (
    <section class="inspector" aria-label="Instruction bits">
      <div class="pane-bar">
        <h3>
          {instruction && `0x${hex(instruction.offset)}`}{" "}
          {instruction?.compact && <span class="hint">compact</span>}
        </h3>
        {code?.notRunnable === null && store.layout.shows("run") && (
          <Checkbox
            label="Breakpoint"
            checked={store.runner.breakpoints.value.includes(row)}
            onChange={() => store.runner.toggleBreakpoint(row)}
          />
        )}
        {edits.length === 0 ? (
          <button type="button" onClick={() => setEdits([{ assembly: "nop" }])}>
            Turn into nop
          </button>
        ) : (
          <>
            <button type="button" onClick={() => setEdits([])}>
              Revert
            </button>
            <button
              type="button"
              class="primary"
              disabled={!edited.value || !store.compiler.current.value}
              onClick={() => store.notices.attempt(apply)}
            >
              Apply
            </button>
          </>
        )}
        <IconButton
          icon="close"
          label="Close the bits"
          onClick={() => {
            store.inspecting.value = false;
          }}
        />
      </div>
      {instruction && (
        <p class="subject">
          <Tokens tokens={instruction.tokens} />
        </p>
      )}
      {error && <Note tone="error">{error}</Note>}
      {instruction && (
        <Scroller>
          <Faults faults={instruction.faults} />
          {instruction.help && <p class="hint">{instruction.help}</p>}
          {instruction.waits.map(({ text, meaning, rows }) => (
            <p key={text} class="wait">
              <code>{text}</code> <span class="hint">{meaning}:</span>{" "}
              {rows.map((awaited) => (
                <RowLink key={awaited} row={awaited} />
              ))}
            </p>
          ))}
          <Bits instruction={instruction} pointed={pointed} onPoint={setPointed} />
          {instruction.operands.map((operand) => (
            <Region operand={operand} />
          ))}
          <table class="fields" aria-label="Fields">
            <thead>
              <tr>
                <th>Bits</th>
                <th>Field</th>
                <th>Value</th>
                <th>Meaning</th>
              </tr>
            </thead>
            {instruction.fields.map((field) => (
              <tbody
                key={`${field.name} ${bitsOf(field)}`}
                class={classes(field.name === pointed && "pointed")}
                onPointerEnter={() => setPointed(field.name)}
                onFocusIn={() => setPointed(field.name)}
              >
                <tr>
                  <td class="hint">{bitsOf(field)}</td>
                  <td class={field.role}>{field.name}</td>
                  <td>
                    <LiveInput
                      label={field.name}
                      value={field.value}
                      onInput={(value) => setField(field.name, value)}
                    />
                  </td>
                  <td>{field.meaning}</td>
                </tr>
                {field.parts.map((part) => (
                  <tr>
                    <td />
                    <td colSpan={2} class={`part-name ${part.role}`}>
                      {part.name}
                    </td>
                    <td>{part.meaning}</td>
                  </tr>
                ))}
              </tbody>
            ))}
          </table>
          <div class="reassemble">
            <span class="hint">Or retype it:</span>
            <LiveInput
              label="Assembly"
              value={textOf(instruction.tokens)}
              onInput={(assembly) => setEdits([{ assembly }])}
            />
          </div>
        </Scroller>
      )}
    </section>
  );
}
