import { Engine } from "../engine/engine.ts";
import { FIRST_EXAMPLE } from "../gallery/examples.ts";
import { mount, styledRoot } from "../shell/mount.tsx";
import { Layout, PANES, TOOLS } from "../store/layout.ts";
import { openLink } from "../store/sharing.ts";
import { Store } from "../store/store.ts";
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

const hasLink = () => location.hash.length > 1;
if (hasLink()) followAddress();
else openUsual();
addEventListener("hashchange", () => hasLink() && followAddress());

const host = document.body.appendChild(document.createElement("main"));
mount(styledRoot(host), store, <Page drafts={drafts} host={host} />);
