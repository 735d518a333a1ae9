import instantiate, * as wasm from "./genplay.js";

export type Target = "ivb" | "hsw" | "bdw" | "chv" | "skl" | "bxt";

type Switch = "on" | "off";

/** The keys and values of the command line's `--set`. */
export interface Settings {
  optimize?: Switch;
  "pre-schedule"?: Switch;
  "post-schedule"?: Switch;
  compact?: Switch;
  "byte-gather"?: "auto" | Switch;
  workgroup?: "slm" | "gateway";
  undo?: "none" | "wg-barrier" | "wg-mask" | "long-deps";
}

export interface Options {
  target: Target;
  /** By default the kernel or the compiler chooses. */
  simd?: 8 | 16;
  /** By default the first. */
  kernel?: string;
  set?: Settings;
}

export interface Message {
  message: string;
  /** From 1, like `column`. Null where the message has no place in the input. */
  line: number | null;
  column: number | null;
}

export interface Kernel {
  name: string;
  simd: 8 | 16;
  code: Uint8Array;
  /** In the syntax of Intel's `iga64`. */
  assembly: string;
  /** The kernel image, as JSON text. */
  image: string;
  warnings: Message[];
}

export interface Run {
  /** Each buffer's final bytes, as hex. */
  buffers: Record<string, string>;
  issued: number;
  sends: number;
  /** A model's estimate. */
  cycles: number;
  findings: { kind: string; message: string }[];
}

/** The input or the options were refused, or genplay itself failed. */
export class GenplayError extends Error implements Message {
  override readonly name = "GenplayError";
  readonly line: number | null;
  readonly column: number | null;

  constructor({ message, line, column }: Message) {
    super(message);
    this.line = line;
    this.column = column;
  }
}

type Source = string | URL | Response | BufferSource | WebAssembly.Module;

interface NodeProcess {
  getBuiltinModule(name: "node:fs"): { readFileSync(path: URL): Uint8Array<ArrayBuffer> };
}

/** Node cannot fetch a file, and an import of its own module would trouble bundlers. */
function bundled(): Source {
  const url = new URL("./genplay_bg.wasm", import.meta.url);
  const node = (globalThis as { process?: NodeProcess }).process;
  if (!node || url.protocol !== "file:") return url;
  return node.getBuiltinModule("node:fs").readFileSync(url);
}

let ready: Promise<unknown> | undefined;

/** Loads the WebAssembly module. Call it first only to load it early, or from another place. */
export async function init(source?: Source): Promise<void> {
  ready ??= instantiate({ module_or_path: source ?? bundled() }).catch((error: unknown) => {
    ready = undefined;
    throw error;
  });
  await ready;
}

async function call<Result>(action: () => Result): Promise<Result> {
  await init();
  try {
    return action();
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) {
      const message = `internal error: ${wasm.lastPanic() ?? error.message}`;
      throw new GenplayError({ message, line: null, column: null });
    }
    throw error instanceof Error ? error : new GenplayError(error as Message);
  }
}

/** The module reads whatever it is given as a string, so anything else must not reach it. */
function text(value: string, what: string): string {
  if (typeof value !== "string") throw new TypeError(`${what} must be a string`);
  return value;
}

/** Compiles Gen IR or LLVM IR text. */
export function compile(source: string, options: Options): Promise<Kernel> {
  return call(() => wasm.compile(text(source, "the source"), options));
}

/** Runs a kernel image in the simulator. Each of the two is JSON text, or the object in it. */
export function run(image: string | object, launch: string | object): Promise<Run> {
  const json = (value: string | object) =>
    typeof value === "string" ? value : JSON.stringify(value ?? null);
  return call(() => JSON.parse(wasm.run(json(image), json(launch))));
}

/** Turns machine code into the syntax of Intel's `iga64`. */
export function disassemble(code: Uint8Array, target: Target): Promise<string> {
  return call(() => {
    if (!ArrayBuffer.isView(code)) throw new TypeError("the code must be a Uint8Array");
    const bytes = new Uint8Array(code.buffer, code.byteOffset, code.byteLength);
    return wasm.disassemble(bytes, text(target, "the target"));
  });
}

/** Turns assembly text, or a hex dump, into machine code. */
export function assemble(source: string, target: Target): Promise<Uint8Array> {
  return call(() => wasm.assemble(text(source, "the source"), text(target, "the target")));
}

export function version(): Promise<string> {
  return call(wasm.version);
}
