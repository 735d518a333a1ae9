import { type Opening, plainInput, plainSource } from "../store/document.ts";
import { FIRST_EXAMPLE } from "./first.ts";

/** Each is fetched when it is opened. A pattern must be a literal, so it repeats the names in `EXAMPLES`. */
const FILES = import.meta.glob<string>(
  [
    "../../../tests/corpus/{saxpy,byte_load,mandelbrot,goto_irreducible,matmul_tiled,histogram,pcg_random,wg_reduce_long,image_zoom,pressure_128,large_mixer,black_scholes,sobel}/launch.json",
    "../../../tests/corpus/{saxpy,byte_load,mandelbrot,goto_irreducible,matmul_tiled,histogram,pcg_random,wg_reduce_long,image_zoom,pressure_128,large_mixer}/kernel.gir",
    "../../../tests/corpus/{black_scholes,sobel}/kernel.ll",
    "../../examples/*.{gir,launch.json}",
    "../../examples/saturate.expected.json",
    "!**/saxpy.*",
  ],
  { query: "?raw", import: "default" },
);

/** OpenCL C with its IR, which is made with the site, so that reading an example needs no clang. */
const SOURCES = import.meta.glob<typeof import("*.cl?ir")>(
  [
    "../../../tests/corpus/{mandelbrot,matmul_tiled,histogram,pcg_random,image_zoom,black_scholes,sobel}/kernel.cl",
    "../../examples/*.cl",
    "!**/saxpy.*",
  ],
  { query: "?ir" },
);

function fetchFrom<T>(files: Record<string, () => Promise<T>>, ending: string) {
  const load = Object.entries(files).find(([path]) => path.endsWith(`/${ending}`))?.[1];
  if (!load) throw new Error(`There is no example file ${ending}.`);
  return load();
}

export const fetchExampleFile = (ending: string) => fetchFrom(FILES, ending);

export async function fetchSource(ending: string) {
  const { default: ir, text, name } = await fetchFrom(SOURCES, ending);
  return { input: plainInput(ir), source: plainSource(text, name) };
}

export interface Example {
  name: string;
  about: string;
  load(): Promise<Opening>;
}

function corpusCase(name: string, about: string, file = "kernel.gir"): Example {
  async function load() {
    const [text, launch] = await Promise.all([
      fetchExampleFile(`${name}/${file}`),
      fetchExampleFile(`${name}/launch.json`),
    ]);
    return { input: plainInput(text), launch };
  }
  return { name, about, load };
}

function openclC(
  name: string,
  about: string,
  [file, launchFile] = [`${name}/kernel.cl`, `${name}/launch.json`],
): Example {
  async function load() {
    const [code, launch] = await Promise.all([fetchSource(file), fetchExampleFile(launchFile)]);
    return { ...code, launch };
  }
  return { name, about, load };
}

const slowKernel = (name: string, about: string) =>
  openclC(name, about, [`${name}.cl`, `${name}.launch.json`]);

export const EXAMPLES: Record<string, Example[]> = {
  "OpenCL C": [
    { name: "saxpy", about: "y = a·x + y, behind a bounds check", load: async () => FIRST_EXAMPLE },
    openclC("mandelbrot", "A loop that each lane leaves in its own time"),
    openclC("matmul_tiled", "Local memory, barriers and nested loops"),
    openclC("histogram", "Atomics"),
    openclC("pcg_random", "64-bit arithmetic, in dword pairs on Gen7"),
    openclC("image_zoom", "The sampler, with pictures under Run"),
    openclC("sobel", "An edge filter"),
    openclC("black_scholes", "Option pricing, with math functions"),
    openclC("hello", "printf, with its output under Run", ["hello.cl", "hello.launch.json"]),
  ],
  "Why is it slow? Run it, change its macro, and run it again": [
    slowKernel("strided", "A cache line for each lane"),
    slowKernel("banks", "A tile whose columns lie in one bank"),
    slowKernel("product", "A matrix product with no tiles"),
    slowKernel("divergent", "Neighbouring items that take different loops"),
    slowKernel("spilling", "More sums than registers"),
  ],
  "Gen IR, as Beignet prints it": [
    corpusCase("saxpy", "The first example, after Beignet's front end"),
    corpusCase("byte_load", "Byte loads, which Haswell does its own way"),
    corpusCase("mandelbrot", "A loop that each lane leaves in its own time"),
    corpusCase("goto_irreducible", "A loop with two entries, made structured"),
    corpusCase("matmul_tiled", "Local memory, barriers and nested loops"),
    corpusCase("histogram", "Atomics"),
    corpusCase("pcg_random", "64-bit arithmetic, in dword pairs on Gen7"),
    corpusCase("wg_reduce_long", "Work-group reductions of 64-bit values"),
    corpusCase("image_zoom", "The sampler, with pictures under Run"),
    corpusCase("pressure_128", "More live values than fit in the registers"),
    corpusCase("large_mixer", "Thousands of instructions in one kernel"),
  ],
  "LLVM IR, as clang prints it": [
    corpusCase("sobel", "An edge filter", "kernel.ll"),
    corpusCase("black_scholes", "Option pricing, with math functions", "kernel.ll"),
  ],
};
