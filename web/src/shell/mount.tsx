import { type ComponentChildren, render } from "preact";
import { StoreContext } from "../store/hooks.ts";
import type { Store } from "../store/store.ts";
import styles from "../styles/playground.css?inline";

// A constructed sheet is parsed once for all playgrounds, and needs no leave from a content security policy.
const sheet = new CSSStyleSheet();
sheet.replaceSync(styles);

/** Gives `host` a shadow root, which keeps the playground's styles in and the page's out. */
export function styledRoot(host: HTMLElement) {
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  return root;
}

export function mount(root: ShadowRoot, store: Store, content: ComponentChildren) {
  render(<StoreContext.Provider value={store}>{content}</StoreContext.Provider>, root);
}
