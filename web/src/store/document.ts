import { type Signal, signal } from "@preact/signals";
import type { Input, Selection, Source } from "../protocol.ts";
import type { Tour } from "./tour.ts";

/** What clang is given. */
export interface Recipe {
  source: Source;
  target: string;
}

/** All that a document holds, as plain data that is replaced and never altered. */
export interface Content {
  input: Input;
  /** OpenCL C. `input.text` is then its IR, as clang last made it. */
  source: Source | null;
  builtFrom: Recipe | null;
  /** The text of a launch file, and of the results that are expected of it. */
  launch: string | null;
  expected: string | null;
  order: number | null;
  /** How the other side of a comparison departs from the input. */
  other: Partial<Input> | null;
  tour: Tour | null;
}

/**
 * Where a document came from. An example, a link or a file can be had again, so it becomes a draft
 * only when it is edited. What was pasted or made here exists nowhere else.
 */
export type Origin = "copy" | "pasted" | "made";

/** The text in each field of the launch's form, by its name. */
export type Fields = Record<string, string>;

/** What a new document starts with. The text of an input that has a source must be its IR, or empty. */
export type Opening = Pick<Content, "input"> &
  Partial<Content> & {
    origin?: Origin;
    /** The id of the stored draft that it goes on with. */
    draft?: string | null;
    title?: string;
    /** The launch comes from the document before, which keeps it too. */
    inheritsLaunch?: boolean;
    /** Null leaves the views as they are. */
    view?: string | null;
    selection?: Selection | null;
  };

export const plainInput = (text: string): Input => ({
  text,
  target: "skl",
  kernel: null,
  simd: null,
  settings: {},
});

export const plainSource = (text: string, name = "kernel.cl"): Source => ({
  name,
  text,
  options: "",
  headers: {},
});

/** The editor knows one kind of line end, and positions must mean the same to it and to the compiler. */
export const withLineFeeds = (text: string) => text.replace(/\r\n?/g, "\n");

/** The macros that tell one target from another. Source that names none has the same IR on all. */
const TARGET_MACRO = /\b(cl_(khr|intel|ext)_|__opencl_c_|__IMAGE_SUPPORT__)/;

const asksForTarget = ({ text, options, headers }: Source) =>
  [text, options, ...Object.values(headers)].some((part) => TARGET_MACRO.test(part));

/** Whether the input's text is what the source comes to. */
export const isBuilt = ({ source, builtFrom, input }: Content) =>
  !source || (builtFrom?.source === source && (builtFrom.target === input.target || !asksForTarget(source)));

/** The input to keep or to share: IR that its source no longer comes to is left out. */
export const trueInput = (content: Content): Input =>
  isBuilt(content) ? content.input : { ...content.input, text: "" };

/** One piece of work. Whatever replaces the editor's text makes another, and leaves this one whole. */
export class Document {
  readonly content: Signal<Content>;
  readonly original: Content;
  readonly origin: Origin;
  readonly inheritedLaunch: string | null;
  /** What has been typed into the launch's form, while it cannot be read, and why. */
  readonly unread = signal<{ shape: string; fields: Fields; error: string } | null>(null);
  /** The name of its kernel, as far as that is known. */
  title: string;
  /** The id of the stored draft that it came from, or became. */
  draft: string | null;
  /** What going back from it leads to, in words. */
  before: string | null = null;

  constructor({ origin = "copy", draft, title = "", ...opening }: Opening) {
    const { launch = null, expected = null, order = null, other = null, tour = null } = opening;
    const input = { ...opening.input, text: withLineFeeds(opening.input.text) };
    const headers = Object.entries(opening.source?.headers ?? {});
    const source = opening.source
      ? {
          ...opening.source,
          text: withLineFeeds(opening.source.text),
          headers: Object.fromEntries(headers.map(([name, text]) => [name, withLineFeeds(text)])),
        }
      : null;
    const builtFrom = source && input.text ? { source, target: input.target } : null;
    this.original = { input, source, builtFrom, launch, expected, order, other, tour };
    this.content = signal(this.original);
    this.origin = origin;
    this.inheritedLaunch = opening.inheritsLaunch ? launch : null;
    this.title = title;
    this.draft = draft ?? null;
  }

  change(part: Partial<Content>) {
    this.content.value = { ...this.content.peek(), ...part };
  }

  /** Whether the user has typed or opened anything in it. Options alone are no such work. */
  get isEdited() {
    const work = ({ source, input, launch, expected, other }: Content) => [
      source?.text ?? input.text,
      source?.options || "",
      Object.entries(source?.headers ?? {}).join(),
      launch,
      expected,
      other?.text,
    ];
    const before = work(this.original);
    return work(this.content.peek()).some((part, index) => part !== before[index]);
  }

  /** What the way back to it is called. */
  get name() {
    return this.isWork ? "your draft" : this.title || "the kernel before";
  }

  /** Whether it holds something that exists nowhere else. */
  get isWork() {
    return this.draft !== null || this.origin === "pasted" || this.origin === "made" || this.isEdited;
  }
}

/** The documents that led to the one on show. */
export interface Trail {
  /** `document` is about to be shown: after the present one, or else in its place. */
  enter(document: Document, inPlace: boolean): void;
  back(): void;
}

/** An embed's trail. The history of the page around it is not its own to use. */
export function trailInMemory(show: (document: Document) => void): Trail {
  const documents: Document[] = [];
  return {
    enter: (document, inPlace) => void documents.splice(inPlace ? -1 : documents.length, 1, document),
    back() {
      const before = documents.at(-2);
      if (!before) return;
      documents.pop();
      show(before);
    },
  };
}
