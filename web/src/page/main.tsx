import { Engine } from "../engine/engine.ts";
import { FIRST_EXAMPLE } from "../gallery/first.ts";
import { mount, styledRoot } from "../shell/mount.tsx";
import { Layout, PANES, TOOLS } from "../store/layout.ts";
import { openLink, openShared } from "../store/sharing.ts";
import { Store } from "../store/store.ts";
import { asyncEffect } from "../store/task.ts";
import { Drafts } from "./drafts.ts";
import { Page } from "./Page.tsx";

const store = new Store(new Engine(), new Layout(PANES, TOOLS));
const drafts = new Drafts(store);

function openUsual() {
  const draft = drafts.latest;
  if (draft) drafts.open(draft);
  else store.load(FIRST_EXAMPLE);
}

async function followAddress() {
  const before = store.loaded.value;
  try {
    await openLink(store, location.hash);
  } catch (error) {
    if (store.loaded.value === before && store.input.value.text === "") openUsual();
    store.notices.fail(error);
  }
}

// A link or a report that is pasted into the editor does not compile, but it can be opened.
asyncEffect(async (abort) => {
  const outcome = store.compiler.outcome.value;
  if (!outcome || outcome.summary.code) return;
  const opened = await store.session.ask(
    "open_file",
    { bytes: new TextEncoder().encode(outcome.input.text) },
    abort,
  );
  if (!("shared" in opened)) return;
  const act = () => store.notices.attempt(() => openShared(store, opened.shared));
  store.notices.post("link", {
    tone: "info",
    text: "This text holds a link.",
    actions: [{ label: "Open the link", act }],
  });
}, store.notices.fail);

const hasLink = () => location.hash.length > 1;
if (hasLink()) followAddress();
else openUsual();
addEventListener("hashchange", () => hasLink() && followAddress());

const host = document.body.appendChild(document.createElement("main"));
mount(styledRoot(host), store, <Page drafts={drafts} host={host} />);
