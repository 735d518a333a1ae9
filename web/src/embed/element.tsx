import { render } from "preact";
import { Engine } from "../engine/engine.ts";
import { mount, styledRoot } from "../shell/mount.tsx";
import { plainInput, plainSource } from "../store/document.ts";
import { Layout, parsePanes } from "../store/layout.ts";
import { Store } from "../store/store.ts";
import { decodeOther } from "../store/view.ts";
import { Embed } from "./Embed.tsx";

const TAG = "gen-playground";

/** Made when the first demo comes into view, and shared by all. */
let engine: Engine | undefined;

/** Takes away the blank lines and the indentation that the markup around the text gave it. */
function dedent(text: string) {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indent = lines.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least),
    Infinity,
  );
  return `${lines.map((line) => line.slice(indent)).join("\n")}\n`;
}

/** A live demo. docs/embeds.md lists its attributes, which must keep working for ever. */
class GenPlayground extends HTMLElement {
  readonly #root = styledRoot(this);
  readonly #observer = new IntersectionObserver(
    (entries) => entries.some(({ isIntersecting }) => isIntersecting) && this.#start(),
    { rootMargin: "200px" },
  );
  #store: Store | undefined;

  connectedCallback() {
    if (!this.#store) this.#observer.observe(this);
  }

  disconnectedCallback() {
    this.#observer.disconnect();
    // An element that is only being moved is back by then, and keeps its edits.
    queueMicrotask(() => {
      if (this.isConnected) return;
      render(null, this.#root);
      this.#store?.dispose();
      this.#store = undefined;
    });
  }

  #start() {
    this.#observer.disconnect();
    engine ??= new Engine();
    const store = new Store(engine, new Layout(parsePanes(this.getAttribute("panes")), []), {
      isEmbedded: true,
    });
    const attribute = (name: string) => this.getAttribute(name);
    const [file, ir] = [attribute("file"), attribute("ir")];
    const [options, headers] = [attribute("options"), attribute("headers")];
    const isSource = [file, ir, options, headers].some((value) => value !== null);
    // IR names the lines and columns of its source, so that is taken as it stands.
    const text = ir ? this.textContent : dedent(this.textContent);
    const plain = plainInput(isSource ? (ir ?? "") : text);
    const source = { ...plainSource(text, file ?? undefined), options: options ?? "" };
    try {
      source.headers = JSON.parse(headers ?? "{}");
      if (Object.values(source.headers).some((text) => typeof text !== "string")) throw new TypeError();
    } catch {
      source.headers = {};
      queueMicrotask(() =>
        store.notices.fail("The attribute “headers” must be a JSON object of texts, by name."),
      );
    }
    const pairs = attribute("set")?.match(/[^\s,]+/g) ?? [];
    const [order, view] = [attribute("order"), attribute("view")];
    store.open({
      launch: attribute("launch"),
      expected: attribute("expected"),
      order: order ? Number(order) : null,
      view,
      other: decodeOther(view ?? "", attribute("other")),
      source: isSource ? source : null,
      input: {
        ...plain,
        target: attribute("target") ?? plain.target,
        kernel: attribute("kernel"),
        simd: Number(attribute("simd")) || null,
        settings: Object.fromEntries(pairs.map((pair) => `${pair}=`.split("=", 2))),
      },
    });
    mount(this.#root, store, <Embed />);
    this.#store = store;
    if (this.hasAttribute("run")) store.run();
  }
}

if (!customElements.get(TAG)) customElements.define(TAG, GenPlayground);
