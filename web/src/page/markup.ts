import { currentState, makeLink, SITE } from "../store/sharing.ts";
import type { Store } from "../store/store.ts";

/** The browser's own serialiser keeps the user's text as text. */
function markup(tag: string, attributes: Record<string, string | number | null>, text = "") {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes))
    if (value) element.setAttribute(name, String(value));
  element.textContent = text;
  return element.outerHTML;
}

/** A demo shows the tool that is open, or else the two listings. */
const panesOf = ({ layout }: Store) => layout.tool.value ?? "selection,binary";

/** What is on screen, as a `<gen-playground>` with its script. */
export async function elementMarkup(store: Store) {
  await store.compiled();
  const { input, source, other, launch, expected, order, view } = await currentState(store);
  const { text, settings, ...choices } = input;
  const headers = Object.keys(source?.headers ?? {}).length > 0 ? JSON.stringify(source?.headers) : null;
  const panes = panesOf(store);
  const attributes = {
    ...choices,
    target: store.compiler.current.value?.target ?? choices.target,
    set: Object.entries(settings)
      .map((pair) => pair.join("="))
      .join(" "),
    panes,
    ...(source && { file: source.name, options: source.options, headers, ir: text }),
    ...((panes === "run" || panes === "compare") && { launch, expected, order }),
    run: panes === "run" && store.runner.result.value ? "run" : null,
    other: panes === "compare" ? other : null,
    view: view?.replace(/(tool|solo)=\w+&?/g, "") ?? null,
  };
  const script = markup("script", { type: "module", src: `${SITE}embed.js` });
  return `${script}\n${markup("gen-playground", attributes, source ? source.text : `\n${text}`)}`;
}

export async function frameMarkup(store: Store) {
  const src = await makeLink(store, false, `${SITE}embed.html?panes=${panesOf(store)}`);
  return markup("iframe", { title: "genplay", src, width: "100%", height: 440 });
}
