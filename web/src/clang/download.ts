import { bytes, url } from "virtual:clang";

const CACHE = "genplay-clang";
const address = () => new URL(url, import.meta.url).href;

/** The size of the download. */
export const DOWNLOAD_BYTES: number = bytes;

export type OnProgress = (done: number, total: number) => void;

/** An insecure page, a private window or a full disk has no cache, and then each visit downloads. */
async function inCache<Result>(work: (cache: Cache) => Promise<Result>) {
  try {
    return await work(await caches.open(CACHE));
  } catch {
    return undefined;
  }
}

/** Whether an earlier visit left clang here, so that loading it needs no download. */
export async function isCached() {
  return (await inCache((cache) => cache.match(address()))) !== undefined;
}

async function download(signal: AbortSignal, onProgress: OnProgress) {
  const response = await fetch(address(), { signal });
  if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
  let done = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      done += chunk.length;
      onProgress(done, bytes);
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).blob();
}

/** The file is gzipped at build time, so it is as small from every host. Gzip also checks it. */
function compile(packed: Blob) {
  const unpacked = packed.stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(
    new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }),
  );
}

export async function fetchClang(signal: AbortSignal, onProgress: OnProgress) {
  const kept = await inCache(async (cache) => {
    const response = await cache.match(address());
    return response && compile(await response.blob());
  });
  if (kept) return kept;
  const packed = await download(signal, onProgress);
  const module = await compile(packed);
  await inCache(async (cache) => {
    for (const older of await cache.keys()) await cache.delete(older);
    await cache.put(address(), new Response(packed));
  });
  return module;
}
