import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Drafts } from "../page/drafts.ts";
import { useStore } from "../store/hooks.ts";
import type { Document } from "../store/store.ts";
import { counted } from "../ui/format.ts";
import { IconButton } from "../ui/Icon.tsx";
import { EXAMPLES } from "./examples.ts";
import { loadTour, TOURS } from "./tours.ts";

const Group = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <>
    <h3>{title}</h3>
    <ul class="cards" aria-label={title}>
      {children}
    </ul>
  </>
);

const Card = (props: { name: string; about: string; onOpen(): void; children?: ComponentChildren }) => (
  <li>
    <button type="button" class="card" onClick={props.onOpen}>
      <b>{props.name}</b> <span class="hint">{props.about}</span>
    </button>
    {props.children}
  </li>
);

export function Gallery({ drafts, onClose }: { drafts: Drafts; onClose(): void }) {
  const store = useStore();
  const dialog = useRef<HTMLDialogElement>(null);
  const [saved, setSaved] = useState(() => drafts.shelf.list());
  useLayoutEffect(() => dialog.current?.showModal(), []);

  const close = () => dialog.current?.close();
  function open(load: () => Promise<Document>) {
    close();
    store.open(load());
  }
  function remove(id: string, title: string) {
    if (!confirm(`Delete the draft “${title}”?`)) return;
    drafts.shelf.remove(id);
    setSaved(drafts.shelf.list());
  }

  return (
    <dialog ref={dialog} class="gallery" aria-label="Examples" closedby="any" onClose={onClose}>
      <div class="line">
        <h2>Examples</h2>
        <IconButton icon="close" label="Close" onClick={close} />
      </div>
      <Group title="Guided tours: five fixes from Beignet's history">
        {TOURS.map((tour) => (
          <Card
            key={tour.title}
            name={tour.title}
            about={tour.about}
            onOpen={() => open(() => loadTour(tour))}
          />
        ))}
      </Group>
      {Object.entries(EXAMPLES).map(([title, examples]) => (
        <Group key={title} title={title}>
          {examples.map(({ name, about, load }) => (
            <Card key={name} name={name} about={about} onOpen={() => open(load)} />
          ))}
        </Group>
      ))}
      {saved.length > 0 && (
        <Group title="Your drafts">
          {saved.map((draft) => {
            const title = draft.title || "Untitled";
            const about = `${new Date(draft.savedAt).toLocaleString()}, ${counted(draft.input.text.length, "character")}`;
            return (
              <Card
                key={draft.id}
                name={title}
                about={about}
                onOpen={() => open(async () => ({ ...draft, draft }))}
              >
                <IconButton
                  icon="close"
                  label={`Delete the draft ${title}`}
                  onClick={() => remove(draft.id, title)}
                />
              </Card>
            );
          })}
        </Group>
      )}
    </dialog>
  );
}
