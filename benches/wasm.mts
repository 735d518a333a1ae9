// Prints, for each file, the fastest compile in milliseconds by the package and by the page's module,
// and the code that the package makes.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type * as Package from "../pkg/dist/index.js";
import type * as Page from "../web/module/genplay.js";

const [root = "", target, patience, ...files] = process.argv.slice(2);
const { compile }: typeof Package = await import(pathToFileURL(`${root}/pkg/dist/index.js`).href);
const page: typeof Page = await import(pathToFileURL(`${root}/web/module/genplay.js`).href);
page.initSync({ module: readFileSync(`${root}/web/module/genplay_bg.wasm`) });
const [options, session] = [{ target: target as Package.Target }, new page.Session()];

async function fastest(work: () => unknown) {
  const begun = performance.now();
  let least = Number.POSITIVE_INFINITY;
  for (let runs = 0; runs < 3 || performance.now() - begun < Number(patience); runs++) {
    const start = performance.now();
    await work();
    least = Math.min(least, performance.now() - start);
  }
  return least;
}

const results = [];
for (const file of files) {
  const text = readFileSync(file, "utf8");
  const { code } = await compile(text, options);
  results.push([
    await fastest(() => compile(text, options)),
    await fastest(() => session.query("compile", { text, target, kernel: null, simd: null, settings: {} })),
    [...code],
  ]);
}
console.log(JSON.stringify(results));
