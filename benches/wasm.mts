// Prints, for each file, the package's fastest compile in milliseconds and the code that it makes.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type * as Genplay from "../pkg/dist/index.js";

const [module = "", target, patience, ...files] = process.argv.slice(2);
const { compile }: typeof Genplay = await import(pathToFileURL(module).href);
const options = { target: target as Genplay.Target };

const results = [];
for (const file of files) {
  const source = readFileSync(file, "utf8");
  const { code } = await compile(source, options);
  const begun = performance.now();
  let fastest = Number.POSITIVE_INFINITY;
  for (let runs = 0; runs < 3 || performance.now() - begun < Number(patience); runs++) {
    const start = performance.now();
    await compile(source, options);
    fastest = Math.min(fastest, performance.now() - start);
  }
  results.push([fastest, [...code]]);
}
console.log(JSON.stringify(results));
