import { runner } from "./clang.js";
import instantiate, * as wasm from "./genplay.js";
import * as clang from "./translate.js";

export type Target = "ivb" | "hsw" | "bdw" | "chv" | "skl" | "bxt" | "icl" | "tgl" | "dg2";

type Switch = "on" | "off";

/** The keys and values of the command line's `--set`. */
export interface Settings {
  optimize?: Switch;
  "pre-schedule"?: Switch;
  "post-schedule"?: Switch;
  compact?: Switch;
  "byte-gather"?: "auto" | Switch;
  workgroup?: "slm" | "gateway";
  abi?: "auto" | "beignet" | "intel";
  /** Names of optimisations, between commas. */
  skip?: string;
  registers?: number;
  undo?: "none" | "wg-barrier" | "wg-mask" | "long-deps" | "wait";
}

export interface Options {
  target: Target;
  /** By default the kernel or the compiler chooses. */
  simd?: 8 | 16 | 32;
  /** By default the first. */
  kernel?: string;
  set?: Settings;
  /** For OpenCL C: the build options, as `clBuildProgram` takes them. */
  options?: string;
  /** For OpenCL C: the text of each header, by the name that includes it. */
  headers?: Record<string, string>;
  /** For SPIR-V: the values of specialisation constants, by their ids. */
  spec?: Record<number, number | bigint | boolean>;
}

export interface Message {
  message: string;
  /** From 1, like `column`. Null where the message has no place in the input. */
  line: number | null;
  column: number | null;
}

export interface Kernel {
  name: string;
  simd: 8 | 16 | 32;
  code: Uint8Array;
  /** In the syntax of Intel's `iga64`. */
  assembly: string;
  /** The kernel image, as JSON text. */
  image: string;
  warnings: Message[];
  stats: Stats;
}

/** What `genplay stats --json` gives for one kernel. */
export interface Stats {
  kernel: string;
  target: Target;
  simd: number;
  instructions: number;
  sends: number;
  bytes: number;
  /** The most that are live. */
  registers: number;
  scratch_bytes: number;
  stack_bytes: number;
  slm_bytes: number;
}

/** What `genplay run --profile` writes. */
export interface Profile {
  bound: string;
  advice: string[];
  lines: { file?: string; line: number; issued: number; cycles: number }[];
  instructions: {
    offset: number;
    executed: number;
    lanes: number;
    stall_cycles: number;
    cache_lines?: number;
    bank_conflicts?: number;
  }[];
}

export interface Run {
  /** Each buffer's final bytes, as hex. */
  buffers: Record<string, string>;
  issued: number;
  sends: number;
  /** A model's estimate. */
  cycles: number;
  findings: { kind: string; message: string; location?: string }[];
  /** What the kernel printed. */
  output?: string;
  /** Where the search for findings stopped short. */
  notes?: string[];
  profile: Profile;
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
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) {
      const message = `internal error: ${wasm.lastPanic() ?? error.message}`;
      // A trap leaves the instance's stack and heap as they were in mid-call.
      wasm.__wbg_reset_state();
      throw refusal(message);
    }
    throw error instanceof Error ? error : new GenplayError(error as Message);
  }
}

const refusal = (message: string) => new GenplayError({ message, line: null, column: null });

/** The module reads whatever it is given as a string, so anything else must not reach it. */
function text(value: string, what: string): string {
  if (typeof value !== "string") throw new TypeError(`${what} must be a string`);
  return value;
}

const bytesOf = (view: ArrayBufferView) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** The user's getters run here, since an exception must not unwind through the module. */
function plain(options: Options) {
  if (typeof options?.target !== "string")
    throw refusal('the options need a target, as in { target: "skl" }');
  const { target, simd, kernel, set, spec, options: build, headers } = options;
  const spelt = (values: object | undefined) => {
    const given = Object.entries(values ?? {}).filter(([, value]) => value !== undefined);
    return Object.fromEntries(given.map(([key, value]) => [key, String(value)]));
  };
  const request = { target, simd, kernel, set: spelt(set), spec: spelt(spec) };
  return { request: JSON.stringify(request), target, build: build ?? "", headers: { ...headers } };
}

/** Text or the bytes of a file. */
export type Input = string | ArrayBufferView;

/** OpenCL C and bitcode go through clang first. The module then reads the IR, beside its source. */
async function read<Result>(
  input: Input,
  options: Options,
  action: (bytes: Uint8Array, source: string | undefined, request: string) => Result,
) {
  const { request, target, build, headers } = plain(options);
  const bytes = ArrayBuffer.isView(input)
    ? bytesOf(input)
    : new TextEncoder().encode(text(input, "the source"));
  const kind = await call(() => wasm.clangKind(bytes));
  if (!kind) return call(() => action(bytes, undefined, request));
  const source = kind === "source" ? new TextDecoder().decode(bytes) : undefined;
  const made =
    source === undefined
      ? clang.disassemble(wasm, runner, bytes)
      : clang.translate(wasm, runner, { name: "", text: source, options: build, headers }, target);
  const { ir, problems } = await made.catch((error: Error) => {
    throw refusal(error.message);
  });
  if (ir !== null) return call(() => action(new TextEncoder().encode(ir), source, request));
  const { message = "", place } = problems.find(({ level }) => level === "error") ?? {};
  throw new GenplayError({ message, line: place?.line ?? null, column: place?.column ?? null });
}

/** What each kernel was compiled from. A run finds more with that than with the image alone. */
const origins = new WeakMap<object, { image: string; input: Parameters<typeof wasm.compile> }>();

/** Compiles OpenCL C, SPIR-V or IR. The machine code of a zebin or a kernel image is taken as it is. */
export function compile(input: Input, options: Options): Promise<Kernel> {
  return read(input, options, (bytes, source, request) => {
    const kernel: Kernel = wasm.compile(bytes, source, request);
    origins.set(kernel, { image: kernel.image, input: [bytes.slice(), source, request] });
    return kernel;
  });
}

/** The names of the input's kernels. */
export function kernels(input: Input, options: Options): Promise<string[]> {
  return read(input, options, wasm.kernels);
}

/** Compiles all of the input's kernels, or the named one, into a program for Intel's driver. */
export function zebin(input: Input, options: Options): Promise<Uint8Array> {
  return read(input, options, wasm.zebin);
}

const ELEMENTS: Record<string, string> = {
  Int8Array: "i8",
  Uint8Array: "u8",
  Uint8ClampedArray: "u8",
  Int16Array: "i16",
  Uint16Array: "u16",
  Int32Array: "i32",
  Uint32Array: "u32",
  BigInt64Array: "i64",
  BigUint64Array: "u64",
  Float16Array: "f16",
  Float32Array: "f32",
  Float64Array: "f64",
};

/** The keys of an argument that hold its data as numbers. */
const DATA = ["value", "values", "fill", "range", "random"];

/** JSON has no form for some numbers, so a launch takes them as strings. */
function spelt(data: unknown): unknown {
  if (Array.isArray(data)) return data.map(spelt);
  if (typeof data === "bigint") return data < 0 ? `${data}` : `0x${data.toString(16)}`;
  if (Object.is(data, -0)) return "-0";
  return typeof data === "number" && !Number.isFinite(data) ? `${data}` : data;
}

/** An argument's typed array becomes hex of its own type. */
function withHex(place: string, argument: unknown) {
  if (DATA.includes(place)) return spelt(argument);
  const entries = Object.entries(argument ?? {});
  const [key, view] = entries.find(([, value]) => ArrayBuffer.isView(value)) ?? [];
  if (!ArrayBuffer.isView(view)) return argument;
  const hex = Array.from(bytesOf(view), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const rest = Object.fromEntries(entries.filter(([name]) => name !== key));
  return {
    type: ELEMENTS[view.constructor.name],
    numeric: true,
    ...rest,
    [key === "value" ? key : "buffer"]: hex,
  };
}

const json = (value: string | object) =>
  typeof value === "string" ? value : JSON.stringify(value ?? null, withHex);

/**
 * Runs a kernel, or a kernel image, in the simulator. An image and a launch are JSON text, or the
 * object in it. With no launch, one is proposed.
 */
export async function run(kernel: Kernel | string | object, launch?: string | object): Promise<Run> {
  const image = json((kernel as Kernel)?.image ?? kernel);
  const given = launch === undefined ? await propose(image) : json(launch);
  const origin = origins.get(kernel as object);
  const [outcome = "", profile = ""] = await call(() =>
    origin?.image === image ? wasm.runInput(...origin.input, given) : wasm.run(image, given),
  );
  return { ...JSON.parse(outcome), profile: JSON.parse(profile) };
}

/** The JSON of a small launch that suits a kernel or a kernel image. */
export async function propose(kernel: Kernel | string | object): Promise<string> {
  const image = json((kernel as Kernel)?.image ?? kernel);
  return call(() => wasm.propose(image));
}

/** Turns machine code into the syntax of Intel's `iga64`. */
export function disassemble(code: Uint8Array, target: Target): Promise<string> {
  return call(() => {
    if (!ArrayBuffer.isView(code)) throw new TypeError("the code must be a Uint8Array");
    return wasm.disassemble(bytesOf(code), text(target, "the target"));
  });
}

/** Turns assembly text, or a hex dump, into machine code. */
export function assemble(source: string, target: Target): Promise<Uint8Array> {
  return call(() => wasm.assemble(text(source, "the source"), text(target, "the target")));
}

export function version(): Promise<string> {
  return call(wasm.version);
}
