import {
  ConsoleStdout,
  Directory,
  File,
  type Inode,
  OpenFile,
  PreopenDirectory,
  WASI,
} from "@bjorn3/browser_wasi_shim";
import { type Exit, type Invocation, streams, type Tree, tree } from "../../../pkg/src/translate.ts";

/** clang's module, and the one header of its own that it needs. */
export interface Toolchain {
  module: WebAssembly.Module;
  header: string;
}

function inodes(folder: Tree): Map<string, Inode> {
  const inode = (entry: Tree | Uint8Array) =>
    entry instanceof Uint8Array ? new File(entry, { readonly: true }) : new Directory(inodes(entry));
  return new Map(Object.entries(folder).map(([name, entry]) => [name, inode(entry)]));
}

/** Runs clang once. It is a command, so it takes a new instance each time. */
export async function runClang(
  { module, header }: Toolchain,
  invocation: Invocation,
): Promise<Exit | "crashed"> {
  const { output, log } = streams();
  const root = tree({ "/usr/include/opencl-c-base.h": header, ...invocation.files });
  const words = ["clang", ...invocation.arguments];
  const descriptors = [
    new OpenFile(new File([])),
    new ConsoleStdout(output.write),
    new ConsoleStdout(log.write),
    new PreopenDirectory("/", inodes(root)),
  ];
  const wasi = new WASI(words, [], descriptors, { debug: false });
  const imports = {
    ...wasi.wasiImport,
    // The shim counts UTF-16 units here, and then writes UTF-8.
    args_sizes_get(count: number, size: number) {
      const memory = new DataView(wasi.inst.exports.memory.buffer);
      memory.setUint32(count, words.length, true);
      memory.setUint32(size, new TextEncoder().encode(`${words.join("\0")}\0`).length, true);
      return 0;
    },
  };
  try {
    const instance = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: imports });
    const code = wasi.start(instance as unknown as Parameters<WASI["start"]>[0]);
    return { code, output: output.text, log: log.text };
  } catch {
    return "crashed";
  }
}
