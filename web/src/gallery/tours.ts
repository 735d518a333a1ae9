import { type Opening, plainInput } from "../store/document.ts";
import { fetchExampleFile } from "./examples.ts";

export interface TourSide {
  label: string;
  /** Of the tour's setting. */
  value: string;
}

/** One of the five fixes: a small kernel, and a setting whose two values show it before and after. */
export interface Tour {
  /** The name of its kernel in web/examples, and of its launch where that is another. */
  example: string;
  launch?: string;
  title: string;
  about: string;
  story: string;
  target: string;
  order?: number;
  setting: string;
  before: TourSide;
  after: TourSide;
}

export const TOURS: Tour[] = [
  {
    example: "group-sum",
    title: "The missing barrier",
    about: "A fence is not enough in a work-group reduction",
    story:
      "To add up a work-group, each thread sums its own lanes, writes that to local memory, and reads the other threads' sums. A fence only orders one thread's own accesses, so a quick thread reads a sum that a slow one has not written yet. A barrier must stand between the write and the reads.",
    target: "skl",
    order: 1,
    setting: "undo",
    before: { label: "fences only", value: "wg-barrier" },
    after: { label: "a barrier", value: "none" },
  },
  {
    example: "group-sum",
    launch: "partial-group",
    title: "Masked lanes",
    about: "Lanes that are off still take part in a reduction",
    story:
      "This group has 20 items, so its last thread has lanes that are off. The reduction folds a whole register and ignores the mask, so whatever those lanes hold joins in. The fix first fills every lane with the operation's identity, and then moves the real values in under the mask.",
    target: "skl",
    setting: "undo",
    before: { label: "lanes left undefined", value: "wg-mask" },
    after: { label: "filled with the identity", value: "none" },
  },
  {
    example: "widen",
    title: "Byte gather",
    about: "Haswell loads a byte with one message",
    story:
      "On most of these GPUs the message that gathers single bytes is slow, so a byte is loaded as its aligned dword and shifted out. On Haswell the gather is fast, and that arithmetic is wasted. Both ways give the same result, and only the code differs.",
    target: "hsw",
    setting: "byte-gather",
    before: { label: "aligned dword", value: "off" },
    after: { label: "byte gather", value: "on" },
  },
  {
    example: "group-sum",
    title: "Gateway messages",
    about: "One thread writes into another's registers",
    story:
      "The gateway can forward a few bytes into another thread's registers and raise a notification, on which that thread waits. With it, a reduction hands its running total from thread to thread, and uses local memory only to exchange the threads' ids. Look for the forward messages and the wait on n0.2.",
    target: "skl",
    setting: "workgroup",
    before: { label: "local memory", value: "slm" },
    after: { label: "forward messages", value: "gateway" },
  },
  {
    example: "long-deps",
    title: "Strided regions",
    about: "Half of a 64-bit value spans two registers",
    story:
      "A region that picks the dwords or the words out of 64-bit values skips bytes, and so reaches into a second register. A scheduler that counts only the first loses a dependency, and may swap two instructions that share bytes. The graph shows the lost edge.",
    target: "bdw",
    setting: "undo",
    before: { label: "first register only", value: "long-deps" },
    after: { label: "every byte", value: "none" },
  },
];

export async function loadTour(tour: Tour): Promise<Opening> {
  const { example, target, order, setting, before } = tour;
  const [text, launch] = await Promise.all([
    fetchExampleFile(`${example}.gir`),
    fetchExampleFile(`${tour.launch ?? example}.launch.json`),
  ]);
  return {
    input: { ...plainInput(text), target, settings: { [setting]: before.value } },
    launch,
    order,
    tour,
    view: "",
  };
}
