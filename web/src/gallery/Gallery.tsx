import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { History } from "../page/history.ts";
import { listDrafts, removeDraft } from "../page/shelf.ts";
import type { Opening } from "../store/document.ts";
import { useStore } from "../store/hooks.ts";
import { classes, counted } from "../ui/format.ts";
import { IconButton } from "../ui/Icon.tsx";
import { EXAMPLES } from "./examples.ts";
import { loadTour, TOURS } from "./tours.ts";

const Group = (props: { title: string; class?: string; children: ComponentChildren }) => (
  <>
    <h3>{props.title}</h3>
    <ul class={classes("cards", props.class)} aria-label={props.title}>
      {props.children}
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

export function Gallery({ history, onClose }: { history: History; onClose(): void }) {
  const store = useStore();
  const dialog = useRef<HTMLDialogElement>(null);
  const [saved, setSaved] = useState(() => {
    history.save();
    return listDrafts();
  });
  useLayoutEffect(() => dialog.current?.showModal(), []);

  const close = () => dialog.current?.close();
  function open(load: () => Promise<Opening>) {
    close();
    store.fetch(load());
  }
  function remove(id: string, title: string) {
    if (!confirm(`Delete the draft “${title}”?`)) return;
    removeDraft(id);
    setSaved(listDrafts());
  }

  const [first, ...others] = Object.entries(EXAMPLES).map(([title, examples]) => (
    <Group key={title} title={title}>
      {examples.map(({ name, about, load }) => (
        <Card key={name} name={name} about={about} onOpen={() => open(load)} />
      ))}
    </Group>
  ));
  return (
    <dialog ref={dialog} class="gallery" aria-label="Examples" closedby="any" onClose={onClose}>
      <div class="line">
        <h2>Examples</h2>
        <IconButton icon="close" label="Close" onClick={close} />
      </div>
      {saved.length > 0 && (
        <Group title="Your drafts" class="drafts">
          {saved.map((draft) => {
            const title = draft.title || "Untitled";
            const about = `${new Date(draft.savedAt).toLocaleString()}, ${counted((draft.source ?? draft.input).text.length, "character")}`;
            return (
              <Card
                key={draft.id}
                name={title}
                about={about}
                onOpen={() => {
                  close();
                  history.openDraft(draft);
                }}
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
      {first}
      <Group title="Guided tours: five fixes from Beignet's history, a missing wait, and a fault of IGC's">
        {TOURS.map((tour) => (
          <Card
            key={tour.title}
            name={tour.title}
            about={tour.about}
            onOpen={() => open(() => loadTour(tour))}
          />
        ))}
      </Group>
      {others}
    </dialog>
  );
}
