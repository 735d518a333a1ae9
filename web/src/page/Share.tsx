import { useState } from "preact/hooks";
import { trueInput } from "../store/document.ts";
import { useAsync, useStore } from "../store/hooks.ts";
import { copyReport, makeLink, SITE } from "../store/sharing.ts";
import type { Store } from "../store/store.ts";
import { encodeView } from "../store/view.ts";
import { Checkbox, Note } from "../ui/controls.tsx";
import { counted } from "../ui/format.ts";
import { Popover } from "../ui/Popover.tsx";

const EMBED_PANES = "selection,binary";

/** The browser's own serialiser keeps the user's text as text. */
function markup(tag: string, attributes: Record<string, string | number | null>, text = "") {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes))
    if (value) element.setAttribute(name, String(value));
  element.textContent = text;
  return element.outerHTML;
}

async function elementMarkup(store: Store) {
  await store.compiled();
  const { source, launch, expected, order } = store.content.value;
  const { text, settings, ...choices } = trueInput(store.content.value);
  const headers = Object.keys(source?.headers ?? {}).length > 0 ? JSON.stringify(source?.headers) : null;
  const built = source && { file: source.name, options: source.options, headers, ir: text };
  const target = store.compiler.current.value?.target ?? choices.target;
  const set = Object.entries(settings)
    .map((pair) => pair.join("="))
    .join(" ");
  const tool = store.layout.tool.value;
  const panes = tool === "run" || tool === "compare" ? tool : EMBED_PANES;
  const running = tool === "run" && { launch, expected, order, run: store.runner.result.value && "run" };
  return [
    markup("script", { type: "module", src: `${SITE}embed.js` }),
    markup(
      "gen-playground",
      {
        ...choices,
        target,
        set,
        panes,
        ...built,
        ...running,
        view: encodeView(store).replace(/(tool|solo)=\w+&?/g, ""),
      },
      source ? source.text : `\n${text}`,
    ),
  ].join("\n");
}

async function frameMarkup(store: Store) {
  const src = await makeLink(store, false, `${SITE}embed.html?panes=${EMBED_PANES}`);
  return markup("iframe", { title: "genplay", src, width: "100%", height: 440 });
}

function Choices() {
  const store = useStore();
  const [pin, setPin] = useState(false);
  const { value: link, error } = useAsync(() => makeLink(store, pin), [pin, store.content.value]);
  const copier = (what: string, make: () => Promise<string> | string) => () =>
    store.notices.attempt(async () => store.notices.copy(what, await make()));
  return (
    <>
      <div class="line">
        <input
          readOnly
          aria-label="Link"
          value={link ?? ""}
          onFocus={(event) => event.currentTarget.select()}
        />
        <button type="button" class="primary" onClick={copier("link", () => makeLink(store, pin))}>
          Copy link
        </button>
      </div>
      {error && <Note tone="error">{error}</Note>}
      <p class="hint">
        It holds the input, the options, the launch and the view
        {link && ` in ${counted(link.length, "character")}`}. No server sees them.
      </p>
      <Checkbox label="Pin the code" checked={pin} onChange={setPin} />
      <p class="hint">Adds the binary, so that any later build can run it and compare it with its own.</p>
      <hr />
      <div class="line">
        <span>For an issue tracker</span>
        <button type="button" onClick={() => store.notices.attempt(() => copyReport(store))}>
          Copy report
        </button>
      </div>
      <div class="line">
        <span>For a page</span>
        <button type="button" onClick={copier("element", () => elementMarkup(store))}>
          Copy element
        </button>
        <button type="button" onClick={copier("iframe", () => frameMarkup(store))}>
          Copy iframe
        </button>
      </div>
    </>
  );
}

export const Share = () => (
  <Popover label="Share">
    <Choices />
  </Popover>
);
