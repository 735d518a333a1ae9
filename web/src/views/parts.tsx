import { type ComponentChildren, type TargetedPointerEvent, toChildArray } from "preact";
import { useMemo } from "preact/hooks";
import type { Row, Syntax, Token } from "../protocol.ts";
import { useAnswer, useStore } from "../store/hooks.ts";
import { VIEW_NAMES, type View } from "../store/layout.ts";
import { BINARY } from "../store/store.ts";
import { Note, Scroller } from "../ui/controls.tsx";
import { classes, hex, tint } from "../ui/format.ts";
import { IconButton } from "../ui/Icon.tsx";
import { meaningOf } from "../ui/Terms.tsx";
import { useViewport } from "../ui/VirtualList.tsx";

export const ROW_HEIGHT = 20;

export const textOf = (tokens: Token[]) => tokens.map((token) => token.text).join("");

/** The glossary's term for a token, by its role and its text. */
const TOKEN_TERMS: [RegExp, string][] = [
  [/^predicate \(W\)/, "NoMask"],
  [/^predicate/, "predicate"],
  [/^condition/, "flag"],
  [/^opcode send/, "message"],
  [/^execution/, "SIMD width"],
  [/^message/, "descriptor"],
  [/^options.*EOT/, "EOT"],
  [/^options.*Compacted/, "compaction"],
  [/^(source\d|destination).*acc\d/, "accumulator"],
  [/^(source\d|destination).*</, "region"],
  [/^(source\d|destination) v\d/, "virtual register"],
];

/** A token gets its tooltip only when it is pointed at, since a list has hundreds. */
function explainToken({ target, currentTarget }: TargetedPointerEvent<HTMLElement>) {
  if (!(target instanceof HTMLElement) || target === currentTarget) return;
  const term = TOKEN_TERMS.find(([token]) =>
    token.test(`${target.className} ${target.textContent.trim()}`),
  )?.[1];
  if (term) target.title = `${currentTarget.title}\n\n${meaningOf(term) ?? term}`;
}

/** An edit leaves most instructions as they were, and those are not drawn again. */
export function Tokens({ tokens }: { tokens: Token[] }) {
  const whole = textOf(tokens);
  return useMemo(
    () => (
      <code class="tokens" title={whole} onPointerOver={explainToken}>
        {tokens.map(({ text, role }) =>
          role === "plain" ? text : <span class={text.startsWith(" //") ? "plain" : role}>{text}</span>,
        )}
      </code>
    ),
    [whole],
  );
}

/** A row's instruction, and what may stand aside where room is short: its comment. Its bytes show whether it is compact. */
export function splitComment(tokens: Token[]) {
  const at = tokens.findIndex(({ text }) => /^ *(\/\/|\{Compacted\})/.test(text));
  if (at < 0) return { instruction: tokens, comment: "" };
  return { instruction: tokens.slice(0, at), comment: textOf(tokens.slice(at)).split("//")[1]?.trim() ?? "" };
}

interface PaneProps {
  view: View;
  controls?: ComponentChildren;
  error?: string | null;
  children: ComponentChildren;
}

/** The frame of a view: a named region, which can be maximised and says when it is stale. */
export function Pane({ view, controls, error, children }: PaneProps) {
  const store = useStore();
  const { layout } = store;
  const name = VIEW_NAMES[view];
  const maximised = layout.solo.value === view;
  const stale = view !== "editor" && store.stale.value && store.compiler.code.value !== null;
  const close = () => {
    layout.tool.value = layout.solo.value = null;
  };
  return (
    <section class={classes("pane", `${view}-pane`, stale && "stale")} aria-label={name}>
      <div class="pane-head">
        <h2>{name}</h2>
        {stale && (
          <span class="badge" title="This is the last code that compiled">
            stale
          </span>
        )}
        <div class="controls">{controls}</div>
        <div class="frame-buttons">
          <IconButton
            icon={maximised ? "restore" : "maximise"}
            label={`${maximised ? "Restore" : "Maximise"} ${name}`}
            onClick={() => {
              layout.solo.value = maximised ? null : view;
            }}
          />
          {layout.tools.includes(view) && <IconButton icon="close" label={`Close ${name}`} onClick={close} />}
        </div>
      </div>
      {error && <Note tone="error">{error}</Note>}
      {children}
    </section>
  );
}

/** The strip below a view, which explains what is picked in it, and otherwise takes no room. */
export const Explanation = ({ children }: { children: ComponentChildren }) =>
  toChildArray(children).length > 0 ? <Scroller class="explanation">{children}</Scroller> : null;

export const Faults = ({ faults }: { faults: string[] }) => (
  <>
    {faults.map((fault) => (
      <Note key={fault} tone="error">
        {fault}
      </Note>
    ))}
  </>
);

export function useRow(stage: string, row: number | null) {
  return useAnswer("rows", row === null ? undefined : { stage, start: row, count: 1, syntax: null }).value
    ?.rows[0];
}

/** Names an instruction of the binary by its offset and opcode, and selects it. */
export function RowLink({ row }: { row: number }) {
  const store = useStore();
  const found = useRow(BINARY, row);
  if (!found) return null;
  const opcode = found.tokens.find(({ role }) => role === "opcode")?.text;
  return (
    <button type="button" class="chip" title={textOf(found.tokens)} onClick={() => store.pick(BINARY, row)}>
      0x{hex(found.offset ?? 0)} {opcode}
    </button>
  );
}

/** What a list of the rows of `stage` needs, to be linked with the other views. */
export function useListing(
  stage: string,
  rowHeight: Parameters<typeof useViewport>[0] = ROW_HEIGHT,
  syntax: Syntax | null = null,
) {
  const store = useStore();
  const viewport = useViewport(rowHeight);
  const shownLine = store.shownLine.value;
  const { value, error } = useAnswer("rows", { stage, syntax, ...viewport.window });
  const selected = store.relatedIn(stage);
  const list = {
    viewport,
    selected,
    class: viewport.rowHeight === ROW_HEIGHT ? "listing one-line" : "listing two-line",
    total: value?.total ?? 0,
    items: value?.rows ?? [],
    start: value?.rows[0]?.index ?? 0,
    active: store.pickedIn(stage) ?? selected[0] ?? null,
    classOf: (row: Row) => classes(tint(shownLine(row.line)), row.label !== null && "block-start"),
    onPick: (row: number) => store.pick(stage, row),
  };
  return { list, error, removed: value?.removed ?? 0 };
}
