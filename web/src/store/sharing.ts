import { Session } from "../engine/session.ts";
import type { Shared, State } from "../protocol.ts";
import { download } from "../ui/transfer.ts";
import type { Document, Store } from "./store.ts";
import { encodeView } from "./view.ts";

/** The full page's address. Every script of the site lies one folder below it. */
export const SITE = new URL(import.meta.env.DEV ? "/" : "..", import.meta.url).href;

async function currentState(store: Store): Promise<State> {
  const { runner, compiler } = store;
  const [code, own] = [compiler.code.peek(), runner.launch.peek()];
  const ran = code && runner.result.peek();
  return {
    input: store.input.peek(),
    launch: ran ? await runner.launchFor(code.kernel) : own && !own.sample ? own.text : null,
    order: runner.order.peek(),
    expected: runner.expected.peek(),
    view: encodeView(store),
    selection: store.selection.peek(),
  };
}

/** Input that crashed or was never compiled must be described by a session that has compiled nothing. */
function askAboutInput<T>(store: Store, ask: (session: Session) => Promise<T>) {
  const { crash, holding } = store.compiler;
  return crash.peek() !== null || holding.peek() ? Session.brief(store.engine, ask) : ask(store.session);
}

export async function makeLink(store: Store, pin: boolean, base = SITE) {
  const state = await currentState(store);
  return askAboutInput(store, (session) => session.ask("make_link", { state, base, pin }));
}

export async function copyReport(store: Store) {
  const request = { state: await currentState(store), base: SITE, crash: store.compiler.crash.peek() };
  const { markdown, file } = await askAboutInput(store, (session) => session.ask("bug_report", request));
  if (file) {
    store.notices.post("link", {
      tone: "info",
      text: "The link is too long for an issue tracker. Attach the report file instead.",
      actions: [{ label: "Download report file", act: () => download(file.name, file.text) }],
    });
  }
  await store.notices.copy("report", markdown);
}

export async function openLink(store: Store, link: string, { quiet = false } = {}) {
  await openShared(store, await store.session.ask("open_link", link), quiet);
}

/** Loads what a link holds, repeats its run, and says whether its code is still today's: if `quiet`, only if not. */
export async function openShared(store: Store, { state, provenance, pinned }: Shared, quiet = false) {
  store.load({ ...state, view: state.view ?? "", linked: true });
  const input = store.input.peek();
  const code = await store.compiled();
  if (store.input.peek() !== input) return;
  const { same, sentence } = await store.session.ask("check_link", provenance);
  const compare = (text: string) => {
    store.other.value = { text };
    store.layout.show("compare");
  };
  const run = (text: string) =>
    store.notices.attempt(() =>
      loadAndRun(store, { ...state, input: { ...state.input, text }, selection: null }),
    );
  const actions =
    pinned === null
      ? []
      : [
          { label: "Compare with the pinned code", act: () => compare(pinned) },
          { label: "Run the pinned code", act: () => run(pinned) },
        ];
  if (!quiet || !same)
    store.notices.post("link", { tone: same ? "good" : "warning", text: sentence, actions });
  if (code?.runnable && state.launch) {
    if (state.view === null) store.layout.show("run");
    await store.runner.start(code);
  }
}

export async function loadAndRun(store: Store, document: Document) {
  store.load({ ...document, view: null });
  store.layout.show("run");
  const code = await store.compiled();
  if (code) await store.runner.start(code);
}

/** Opens IR, machine code, a kernel image or a report file. */
export async function openFile(store: Store, file: File) {
  const opened = await store.session.ask("open_file", { bytes: new Uint8Array(await file.arrayBuffer()) });
  if ("shared" in opened) await openShared(store, opened.shared);
  else store.load({ input: { ...store.input.value, text: opened.text, kernel: null } });
}
