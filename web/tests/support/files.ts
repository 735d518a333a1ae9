import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A path from the root of the repository. */
export const fromRoot = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export const corpusPath = (name, file = "kernel.gir") => fromRoot(`tests/corpus/${name}/${file}`);
export const corpus = (name, file) => readFileSync(corpusPath(name, file), "utf8");

export const textFile = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

/** Other compilers' binaries are not in the repository, but may lie beside it. */
export function peerImage(name, target) {
  const path = fromRoot(`../shared/corpus/${name}/beignet/${target}.json`);
  return existsSync(path) ? path : undefined;
}
