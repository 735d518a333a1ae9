import zebinUrl from "../../examples/saturate.zebin?url";
import { type Opening, plainInput } from "../store/document.ts";
import type { Tour } from "../store/tour.ts";
import { hex } from "../ui/format.ts";
import { fetchExampleFile, fetchSource } from "./examples.ts";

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
    before: { label: "a fence after the write", value: "wg-barrier" },
    after: { label: "a barrier after it", value: "none" },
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
  {
    example: "widen",
    title: "The missing wait",
    about: "From Gen12, the code must wait for its own loads",
    story:
      "This hardware does not track registers. A load takes a token, and whatever uses its reply must wait for that token, as {$0.dst} does. Without the wait, the instruction runs at once, and reads what the register held before. The graph says what keeps each edge, and that nothing keeps this one.",
    target: "tgl",
    setting: "undo",
    before: { label: "the wait taken away", value: "wait" },
    after: { label: "a wait for the token", value: "none" },
  },
  {
    example: "saturate",
    title: "A real miscompile",
    about: "IGC saturates a 64-bit sum to the wrong end",
    story:
      "This is Intel's own binary for sum[i] = add_sat(a[i], b[i]), from IGC 1.0.12504. See the run, trace the wrong element to its store, and follow its value back to a sel between the two bounds. Its flag says whether the wrapped sum is above 0. That holds for every negative overflow but one: LONG_MIN + LONG_MIN wraps to exactly 0.",
    target: "skl",
    before: { label: "IGC's binary" },
    after: { label: "genplay's code" },
  },
];

async function fetchZebin() {
  const response = await fetch(zebinUrl);
  if (!response.ok) throw new Error(`The tour could not be loaded: HTTP ${response.status}.`);
  const digits = Array.from(new Uint8Array(await response.arrayBuffer()), (byte) => hex(byte, 2));
  return digits.join("").replace(/.{1,32}/g, "$&\n");
}

export async function loadTour(tour: Tour): Promise<Opening> {
  const { example, target, order, setting, before, after } = tour;
  const launching = fetchExampleFile(`${tour.launch ?? example}.launch.json`);
  if (setting) {
    const [text, launch] = await Promise.all([fetchExampleFile(`${example}.gir`), launching]);
    const input = { ...plainInput(text), target, settings: { [setting]: before.value ?? "" } };
    return { input, launch, order, tour, view: "" };
  }
  const [zebin, own, expected, launch] = await Promise.all([
    fetchZebin(),
    fetchSource(`${example}.cl`),
    fetchExampleFile(`${example}.expected.json`),
    launching,
  ]);
  const code = { input: plainInput(zebin), source: null };
  const sides = { before: { ...before, code }, after: { ...after, code: own } };
  return { ...code, launch, expected, tour: { ...tour, ...sides }, view: "" };
}
