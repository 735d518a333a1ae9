import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A path from the root of the repository. */
export const fromRoot = (path: string) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export const corpusPath = (name: string, file = "kernel.gir") => fromRoot(`tests/corpus/${name}/${file}`);
export const corpus = (name: string, file?: string) => readFileSync(corpusPath(name, file), "utf8");

export const textFile = (name: string, text: string) => ({
  name,
  mimeType: "text/plain",
  buffer: Buffer.from(text),
});

/** Other compilers' binaries are not in the repository, but may lie beside it. */
export function peerImage(name: string, target: string) {
  const path = fromRoot(`../shared/corpus/${name}/beignet/${target}.json`);
  return existsSync(path) ? path : undefined;
}
