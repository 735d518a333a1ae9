// OpenCL C and bitcode to LLVM IR, given some way to run clang. The page uses this too.

export interface Source {
  /** Of its file. With `.clcpp`, the language is C++ for OpenCL. */
  name: string;
  text: string;
  /** As `clBuildProgram` takes them. */
  options: string;
  /** The text of each, by the name that includes it. */
  headers: Record<string, string>;
}

/** In UTF-16 units. */
interface Range {
  from: number;
  to: number;
}

export interface Problem {
  level: "error" | "warning";
  message: string;
  /** The source or the header that `place` is in. */
  file: string | null;
  place: { range: Range; line: number; column: number } | null;
  fix: { range: Range; insert: string } | null;
}

export interface Translation {
  /** Where this is null, one of the problems is an error. */
  ir: string | null;
  problems: Problem[];
  /** All that clang said, with its notes. */
  log: string;
}

export interface Invocation {
  arguments: string[];
  files: Record<string, string | Uint8Array>;
}

export interface Exit {
  code: number;
  output: string;
  log: string;
}

/** Runs a new instance of clang, and stops it after so many seconds. */
export type Runner = (invocation: Invocation, seconds: number) => Promise<Exit | "late" | "crashed">;

interface Limit {
  seconds: number;
  message: string;
}

/** What `src/wasm/clang.rs` exports. */
export interface Bindings {
  clangInvocation(source: Source, target: string): Invocation;
  clangProblems(log: string, files: Invocation["files"]): Problem[];
  clangLimits(): { parse: Limit; compile: Limit; crashed: string };
  bitcodeArguments(path: string): string[];
  bitcodeText(printed: string): string;
}

/** Nearly every kernel is done in this time, and so needs only one run. */
const FIRST_TRY_SECONDS = 3;

function failure(message: string, log = ""): Translation {
  return { ir: null, problems: [{ level: "error", message, file: null, place: null, fix: null }], log };
}

/** clang 21 and later copy each kernel into a function, for other kernels to call. Most never do. */
function withoutUncalledCopies(ir: string) {
  const copy = /^(?:; Function Attrs.*\n)?define .*? (@__clang_ocl_kern_imp_\w+\()[\s\S]*?\n\}\n\n/gm;
  const uses = new Map<string, number>();
  for (const [name] of ir.matchAll(/@__clang_ocl_kern_imp_\w+\(/g)) uses.set(name, (uses.get(name) ?? 0) + 1);
  const rest = ir.replace(copy, (definition, name) => (uses.get(name) === 1 ? "" : definition));
  // Their locations and attributes go with them, as do the comments that repeat what follows them.
  const named = new Set(rest.match(/(?<!^|^attributes )[!#]\d+/gm));
  const unused = /^(?:(!\d+) = !DILocation|attributes (#\d+) =|; Function Attrs:|; ModuleID).*\n/gm;
  return rest.replace(unused, (line, location, group) => (named.has(location ?? group) ? line : ""));
}

async function supervise(rust: Bindings, run: Runner, invocation: Invocation, texts: Invocation["files"]) {
  const { parse, compile, crashed } = rust.clangLimits();
  let exit = await run(invocation, FIRST_TRY_SECONDS);
  if (exit === "late") {
    // Parsing alone tells a source that never ends from one that is slow to optimise.
    exit = await run({ ...invocation, arguments: [...invocation.arguments, "-fsyntax-only"] }, parse.seconds);
    if (exit === "late") return failure(parse.message);
    if (exit !== "crashed" && exit.code === 0) exit = await run(invocation, compile.seconds);
  }
  if (exit === "late") return failure(compile.message);
  if (exit === "crashed") return failure(crashed);
  const { code, output, log } = exit;
  const problems = rust.clangProblems(log, texts);
  if (code !== 0 && problems.every(({ level }) => level !== "error")) return failure(crashed, log);
  return { ir: code === 0 ? output : null, problems, log };
}

export async function translate(
  rust: Bindings,
  run: Runner,
  source: Source,
  target: string,
): Promise<Translation> {
  let invocation: Invocation;
  try {
    invocation = rust.clangInvocation(source, target);
  } catch (error) {
    // A plain Error refuses the options. Any other kind is a fault.
    if (error instanceof Error && error.name === "Error") return failure(error.message);
    throw error;
  }
  const made = await supervise(rust, run, invocation, invocation.files);
  return { ...made, ir: made.ir && withoutUncalledCopies(made.ir) };
}

export async function disassemble(rust: Bindings, run: Runner, bitcode: Uint8Array): Promise<Translation> {
  const path = "kernel.bc";
  const made = await supervise(
    rust,
    run,
    { arguments: rust.bitcodeArguments(path), files: { [path]: bitcode } },
    {},
  );
  return { ...made, ir: made.ir && rust.bitcodeText(made.ir) };
}

export type Tree = { [name: string]: Tree | Uint8Array };

/** The files in their folders. A file gives way to a folder of the same name. */
export function tree(files: Invocation["files"]): Tree {
  const root: Tree = Object.create(null);
  for (const [path, content] of Object.entries(files)) {
    const names = path.split("/").filter((name) => !["", ".", ".."].includes(name));
    const last = names.pop() ?? "";
    let folder = root;
    for (const name of names) {
      const found = folder[name];
      folder = folder[name] = found && !(found instanceof Uint8Array) ? found : Object.create(null);
    }
    folder[last] ??= typeof content === "string" ? new TextEncoder().encode(content) : content;
  }
  return root;
}

/** Gathers one of clang's two streams, up to the most that genplay would read. */
function stream(most: number) {
  const decoder = new TextDecoder();
  const gathered = {
    text: "",
    write(bytes: Uint8Array | null) {
      if (bytes && gathered.text.length <= most) gathered.text += decoder.decode(bytes, { stream: true });
    },
  };
  return gathered;
}

export const streams = () => ({ output: stream(128 << 20), log: stream(1 << 20) });
