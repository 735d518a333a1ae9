import { plainSource, withLineFeeds } from "./document.ts";
import { openShared } from "./sharing.ts";
import type { Store } from "./store.ts";

const HEADER = /\.(h|hpp|hh|clh|inc)$/i;
const SOURCE = /\.(cl|clcpp)$/i;

/** A file's text: a raw binary as hex, and LLVM bitcode as IR. A link or a report is given as what it holds. */
export async function readFile(store: Store, file: File) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const opened = await store.session.ask("open_file", { bytes });
  return opened === "bitcode" ? { text: await store.builder.bitcodeToText(bytes) } : opened;
}

async function readHeaders(files: File[]) {
  const entries = files.map(async (file) => [file.name, withLineFeeds(await file.text())] as const);
  return Object.fromEntries(await Promise.all(entries));
}

/** Puts files beside the OpenCL C on show. One that would replace a header makes a new document. */
export async function addHeaders(store: Store, files: File[]) {
  const added = await readHeaders(files);
  const { source } = store.content.peek();
  if (!source) throw new Error("A header needs OpenCL C to stand beside. Open or paste that first.");
  const headers = { ...source.headers, ...added };
  if (Object.keys(added).some((name) => Object.hasOwn(source.headers, name)))
    store.fork({ source: { ...source, headers } });
  else store.changeSource({ headers });
}

/** Opens OpenCL C with its headers, IR, machine code, a kernel image or a report file. */
export async function openFiles(store: Store, files: File[]) {
  const main = files.find(({ name }) => !HEADER.test(name));
  if (!main) return addHeaders(store, files);
  const opened = await readFile(store, main);
  if ("shared" in opened) return openShared(store, opened.shared);
  if (files.length === 1 && !SOURCE.test(main.name))
    return store.replaceText(opened.text, { origin: "copy" });
  const headers = await readHeaders(files.filter((file) => file !== main));
  store.replaceText("", { origin: "copy", source: { ...plainSource(opened.text, main.name), headers } });
}
