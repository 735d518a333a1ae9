import { useState } from "preact/hooks";
import { useAsync, useStore } from "../store/hooks.ts";
import { copyReport, makeLink } from "../store/sharing.ts";
import { Checkbox, Note } from "../ui/controls.tsx";
import { counted } from "../ui/format.ts";
import { Popover } from "../ui/Popover.tsx";
import { elementMarkup, frameMarkup } from "./markup.ts";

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
