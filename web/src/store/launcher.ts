import { batch, computed } from "@preact/signals";
import type { ArgumentForm, LaunchForm } from "../protocol.ts";
import { messageOf } from "../ui/format.ts";
import type { Content, Document, Fields } from "./document.ts";
import { FIRST_SEED } from "./runner.ts";
import type { Store } from "./store.ts";

export const SIZES = { global: "Global size", local: "Local size", offset: "Offset" } as const;
export const IMAGE_SIZES = ["width", "height", "depth", "layers"] as const;

/** The launch in use, as a form. */
export interface ShownLaunch {
  text: string;
  form: LaunchForm;
  /** Names the kernel and its arguments, to which typed fields belong. */
  shape: string;
  edition: number;
  /** The form is drawn anew when this changes. */
  key: string;
  /** The document's launch, if that is for another kernel and this is a proposal in its place. */
  standsInFor: string | null;
}

function wholeNumbers(name: string, text = "") {
  const words = text.split(/[\s,×]+/).filter(Boolean);
  const wrong = words.find((word) => !/^\d{1,9}$/.test(word));
  if (wrong !== undefined || words.length === 0)
    throw new Error(`${name} takes whole numbers${wrong ? `, not “${wrong}”` : ""}.`);
  return words.map(Number);
}

/** The form with what has been typed into it. */
function read(form: LaunchForm, fields: Fields): LaunchForm {
  const sizes = Object.entries(SIZES).map(([key, name]) => [key, wholeNumbers(name, fields[key])]);
  const argumentAt = (argument: ArgumentForm, index: number): ArgumentForm => {
    const field = (key: string) => fields[`${key} ${index}`];
    const sizes = IMAGE_SIZES.filter((key) => field(key) !== undefined).map((key) => [
      key,
      wholeNumbers(`The ${key} of ${argument.name}`, field(key))[0],
    ]);
    return {
      ...argument,
      numbers: field("numbers") ?? argument.numbers,
      elementType: field("type") ?? argument.elementType,
      image: argument.image && { ...argument.image, format: field("format"), ...Object.fromEntries(sizes) },
    };
  };
  return { ...form, ...Object.fromEntries(sizes), arguments: form.arguments.map(argumentAt) };
}

/** Changes the document's launch. One that the user has typed or opened is never written over. */
export class Launcher {
  readonly #store: Store;
  /** Those that have been proposed on request, and can be had again. */
  readonly #proposals = new Set<string>();
  #standsInFor: string | null = null;
  #swaps = 0;
  #seen: { document: Document | null; launch: string | null; edition: number } = {
    document: null,
    launch: null,
    edition: 0,
  };

  /** Counts the launches that came from elsewhere than the form, for each of which it is drawn anew. */
  readonly edition = computed(() => {
    const [document, { launch }, seen] = [this.#store.document.value, this.#store.content.value, this.#seen];
    if (seen.document !== document || seen.launch !== launch)
      this.#seen = { document, launch, edition: seen.edition + 1 };
    return this.#seen.edition;
  });

  constructor(store: Store) {
    this.#store = store;
  }

  async load(abort: AbortSignal): Promise<ShownLaunch> {
    const { runner, session, document } = this.#store;
    const [inputs, edition, { unread }] = [runner.inputs.peek(), this.edition.peek(), document.peek()];
    const { launch: text } = await runner.resolve(inputs);
    const form = await session.ask("launch_form", text, abort);
    const shape = [form.kernel, ...form.arguments.map(({ name, kind }) => `${kind} ${name}`)].join();
    if (unread.peek()?.shape !== shape) unread.value = null;
    const standsInFor = inputs.launch === text ? null : inputs.launch;
    // An edit of the kernel can bring a proposal in, or take it away, with no change of the launch.
    if (standsInFor !== this.#standsInFor) this.#swaps += 1;
    this.#standsInFor = standsInFor;
    return { text, form, shape, edition, standsInFor, key: [edition, this.#swaps, shape].join() };
  }

  /** Takes the form's fields as they now stand. The document keeps them even if they cannot be read. */
  type({ text, form, shape, edition, standsInFor }: ShownLaunch, fields: Fields) {
    const store = this.#store;
    store.runner.queueEdit(async () => {
      const document = store.document.peek();
      if (this.edition.peek() !== edition) return;
      try {
        const launch = await store.session.ask("launch_text", { launch: text, form: read(form, fields) });
        if (store.document.peek() !== document) return;
        batch(() => {
          document.unread.value = null;
          if (standsInFor === null || standsInFor !== document.content.peek().launch)
            store.update({ launch });
          else this.#replace({ launch, expected: null }, standsInFor === document.inheritedLaunch);
          this.#seen = { ...this.#seen, document: store.document.peek(), launch };
          this.#standsInFor = null;
        });
      } catch (problem) {
        document.unread.value = { shape, fields, error: messageOf(problem) };
      }
    });
  }

  propose() {
    return this.#store.runner.queueEdit(async () => {
      const launch = await this.#store.session.ask("propose_launch", FIRST_SEED + 1 + this.#proposals.size);
      this.#proposals.add(launch);
      this.#replace({ launch, expected: null });
    });
  }

  open(file: File) {
    const { runner, session, content } = this.#store;
    return runner.queueEdit(async () => {
      const launch = await session.ask("adopt_launch", await file.text());
      const { launch: before, expected } = content.peek();
      // Results that were opened before any launch are those of the first.
      const isFirst = before === (await session.ask("propose_launch", FIRST_SEED));
      this.#replace({ launch, expected: isFirst || before === launch ? expected : null }, isFirst);
    });
  }

  openArray(argument: number, file: File) {
    const { runner, session } = this.#store;
    return runner.queueEdit(async () => {
      const { launch } = await runner.resolve(runner.readable());
      const bytes = new Uint8Array(await file.arrayBuffer());
      this.#replace({
        launch: await session.ask("launch_array", { launch, argument, bytes }),
        expected: null,
      });
    });
  }

  /** Results are expected of one launch, which is therefore kept with them. */
  expect(file: File) {
    const { runner, session } = this.#store;
    return runner.queueEdit(async () => {
      const [{ launch }, expected] = [await runner.resolve(runner.readable()), await file.text()];
      await session.ask("check_run", { launch, expected, order: null });
      this.#replace({ launch, expected });
    });
  }

  /** Makes a new document, unless the present launch `isSpare` or is no work of the user's. */
  #replace(part: Pick<Content, "launch" | "expected">, isSpare = false) {
    const store = this.#store;
    const { content, unread } = store.document.peek();
    const { launch } = content.peek();
    const canGo = isSpare || launch === null || launch === part.launch || this.#proposals.has(launch);
    if (canGo && unread.peek() === null) store.update(part);
    else store.fork(part);
  }
}
