import { Session } from "../engine/session.ts";
import type { Shared, State } from "../protocol.ts";
import { download } from "../ui/transfer.ts";
import { type Opening, trueInput } from "./document.ts";
import type { Store } from "./store.ts";
import { decodeOther, encodeView } from "./view.ts";

/** The full page's address. Every script of the site lies one folder below it. */
export const SITE = new URL(import.meta.env.DEV ? "/" : "..", import.meta.url).href;

/** What is on screen, once it has been compiled. */
export async function currentState(store: Store): Promise<State> {
  const { runner, compiler } = store;
  const code = compiler.slow.peek() || store.builder.download.peek() ? null : await store.compiled();
  // A field cannot be mended while there is nothing to run, so then it must not stand in the way.
  const inputs = code?.notRunnable === null ? await runner.settled() : runner.inputs.peek();
  const content = store.content.peek();
  // A proposal is worth its length, and the runs that make it, only once it has been seen.
  const isSeen = runner.result.peek() !== null || store.layout.shows("run");
  let used: Pick<State, "launch" | "order" | "expected"> = inputs;
  if (code?.notRunnable === null && isSeen) used = await runner.resolve(inputs);
  else if (
    code?.notRunnable === null &&
    inputs.launch !== null &&
    !(await store.session.ask("launch_fits", inputs.launch))
  )
    used = { launch: null, order: inputs.order, expected: null };
  return {
    input: trueInput(content),
    source: content.source,
    other: content.other?.text ?? null,
    launch: used.launch,
    order: used.order,
    expected: used.expected,
    view: encodeView(store),
    selection: store.selection.peek(),
  };
}

/** Input that crashed or was never compiled must be described by a session that has compiled nothing. */
function askAboutInput<T>(store: Store, ask: (session: Session) => Promise<T>) {
  const { crash, summary } = store.compiler;
  return crash.peek() !== null || !summary.peek() ? Session.brief(store.engine, ask) : ask(store.session);
}

export async function makeLink(store: Store, pin: boolean, base = SITE) {
  const state = await currentState(store);
  return askAboutInput(store, (session) => session.ask("make_link", { state, base, pin }));
}

export async function copyReport(store: Store) {
  const request = { state: await currentState(store), base: SITE, crash: store.compiler.crash.peek() };
  const about = store.runner.inputs.peek();
  const { markdown, file } = await askAboutInput(store, (session) => session.ask("bug_report", request));
  if (file) {
    store.notices.post("link", {
      tone: "info",
      text: "The link is too long for an issue tracker. Attach the report file instead.",
      actions: [{ label: "Download report file", act: () => download(file.name, file.text) }],
      holds: () => store.runner.inputs.value === about,
    });
  }
  await store.notices.copy("report", markdown);
}

interface Manner {
  /** Says whether the code is still today's only if it is not. */
  quiet?: boolean;
  inPlace?: boolean;
}

/** Opens what a link holds, says whether its code is still today's, and repeats its run. */
export async function openShared(store: Store, { state, provenance, pinned }: Shared, manner: Manner = {}) {
  const view = state.view ?? "";
  const other = decodeOther(view, state.other);
  store.open({ ...state, other, view }, manner);
  const document = store.document.peek();
  const code = await store.compiled();
  const input = store.input.peek();
  if (store.document.peek() !== document || document.isEdited) return;
  const { same, sentence } = await store.session.ask("check_link", provenance);
  const compare = (text: string) => {
    store.update({ other: { text } });
    store.layout.show("compare");
  };
  const { launch, order, expected } = state;
  const run = (text: string) =>
    store.notices.attempt(() => openAndRun(store, { input: { ...input, text }, launch, order, expected }));
  const actions =
    pinned === null
      ? []
      : [
          { label: "Compare with the pinned code", act: () => compare(pinned) },
          { label: "Run the pinned code", act: () => run(pinned) },
        ];
  const holds = () => store.input.value === input && store.source.value === document.original.source;
  if (!manner.quiet || !same)
    store.notices.post("link", { tone: same ? "good" : "warning", text: sentence, actions, holds });
  if (code?.notRunnable === null && launch) {
    if (state.view === null) store.layout.show("run");
    await store.runner.start();
  }
}

export async function openAndRun(store: Store, opening: Opening) {
  store.open(opening);
  store.layout.show("run");
  await store.run();
}
