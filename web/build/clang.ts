import { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { parseTar } from "nanotar";
import type { Plugin } from "vite";
import { translate } from "../../pkg/src/translate.ts";
import { runClang } from "../src/clang/wasi.ts";

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));
const packaged = (file: string) => readFileSync(path(`../node_modules/@yowasp/clang/${file}`));
const core = () => packaged("gen/llvm.core.wasm");

/** The path of a file that is made once for each version of clang. */
function derived(ending: string, make: () => Uint8Array) {
  const { version } = JSON.parse(packaged("package.json").toString());
  const file = path(`../node_modules/.cache/genplay/clang-${version}${ending}`);
  if (!existsSync(file)) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.part`, make());
    renameSync(`${file}.part`, file);
  }
  return file;
}

function header() {
  const extract = () => {
    const files = parseTar(packaged("gen/llvm-resources.tar"));
    const data = files.find(({ name }) => name.endsWith("include/opencl-c-base.h"))?.data;
    if (!data) throw new Error("@yowasp/clang has no opencl-c-base.h");
    return data;
  };
  return readFileSync(derived(".h", extract), "utf8");
}

/** The page's own module says how clang is called, so it must have been built. */
async function translator() {
  const rust = await import(new URL("../module/genplay.js", import.meta.url).href);
  rust.initSync({ module: readFileSync(path("../module/genplay_bg.wasm")) });
  const toolchain = { module: await WebAssembly.compile(core()), header: header() };
  return (name: string, text: string) =>
    translate(
      rust,
      (invocation) => runClang(toolchain, invocation),
      { name, text, options: "", headers: {} },
      "skl",
    );
}

let started: ReturnType<typeof translator> | undefined;

/** The IR of OpenCL C, for `skl` and with no options. Throws if it does not compile. */
export async function irOf(name: string, text: string) {
  started ??= translator();
  const { ir, problems } = await (await started)(name, text);
  if (ir === null) throw new Error(`${name}: ${problems.map(({ message }) => message).join("\n")}`);
  return ir;
}

const constants = (values: Record<string, unknown>) =>
  Object.entries(values)
    .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};\n`)
    .join("");

/** Puts clang and its licence in the site, and makes the modules of `src/clang/modules.d.ts`. */
export function clang(): Plugin {
  return {
    name: "clang",
    resolveId: (id) => (id.startsWith("virtual:clang") ? `\0${id}` : null),
    async load(id) {
      if (id === "\0virtual:clang/header") return `export default ${JSON.stringify(header())};`;
      if (id === "\0virtual:clang") {
        // With `.gz`, some servers would have the browser unpack it.
        const file = derived(".bin", () => gzipSync(core()));
        const url = `export { default as url } from ${JSON.stringify(`${file}?url`)};\n`;
        return url + constants({ bytes: statSync(file).size });
      }
      const file = /^(.*\.cl)\?(import&)?ir$/.exec(id)?.[1];
      if (!file) return null;
      this.addWatchFile(file);
      const name = basename(file) === "kernel.cl" ? `${basename(dirname(file))}.cl` : basename(file);
      const text = readFileSync(file, "utf8");
      return `${constants({ name, text })}export default ${JSON.stringify(await irOf(name, text))};`;
    },
    generateBundle() {
      const [before, after] = readFileSync(path("clang-licence.txt"), "utf8").split("APACHE-2.0\n");
      const source = before + readFileSync(path("../../LICENSE-APACHE"), "utf8") + after;
      this.emitFile({ type: "asset", fileName: "clang-LICENSE.txt", source });
    },
  };
}
