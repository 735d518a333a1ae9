import { Engine } from "../engine/engine.ts";
import { mount, styledRoot } from "../shell/mount.tsx";
import { Layout, parsePanes } from "../store/layout.ts";
import { openShared } from "../store/sharing.ts";
import { Store } from "../store/store.ts";
import { Embed } from "./Embed.tsx";

// The demo that an iframe shows: embed.html?panes=…&theme=… and then a link's fragment.
const query = new URLSearchParams(location.search);
const store = new Store(new Engine(), new Layout(parsePanes(query.get("panes")), []), { isEmbedded: true });
const host = document.body.appendChild(document.createElement("main"));
host.setAttribute("theme", query.get("theme") ?? "");
mount(styledRoot(host), store, <Embed />);

const open = () =>
  store.notices.attempt(async () =>
    openShared(store, await store.session.ask("open_link", location.hash), { quiet: true }),
  );
addEventListener("hashchange", open);
open();
