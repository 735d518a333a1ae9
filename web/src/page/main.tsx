import { Engine } from "../engine/engine.ts";
import { mount, styledRoot } from "../shell/mount.tsx";
import { Layout, PANES, TOOLS } from "../store/layout.ts";
import { openShared } from "../store/sharing.ts";
import { Store } from "../store/store.ts";
import { asyncEffect } from "../store/task.ts";
import { guardAgainstCrashLoops } from "./crashes.ts";
import { History } from "./history.ts";
import { Page } from "./Page.tsx";

const store = new Store(new Engine(), new Layout(PANES, TOOLS));
const history = new History(store);
guardAgainstCrashLoops(store, history);

// A link or a report that is pasted into the editor does not compile, but it can be opened.
asyncEffect(async (abort) => {
  const summary = store.compiler.summary.value;
  if (!summary || summary.code || store.source.peek()) return;
  const [document, input] = [store.document.peek(), store.input.peek()];
  const opened = await store.session.ask("open_file", { bytes: new TextEncoder().encode(input.text) }, abort);
  if (opened === "bitcode" || !("shared" in opened)) return;
  // A paste that held nothing but the link is no step to come back to.
  const inPlace = document.origin === "pasted" && !document.isEdited;
  const act = () => store.notices.attempt(() => openShared(store, opened.shared, { inPlace }));
  store.notices.post("link", {
    tone: "info",
    text: "This text holds a link.",
    actions: [{ label: "Open the link", act }],
    holds: () => store.input.value === input,
  });
}, store.notices.fail);

history.arrive();

const host = document.body.appendChild(document.createElement("main"));
mount(styledRoot(host), store, <Page history={history} host={host} />);
