// All that compiling C needs. It is a chunk of its own, which the first load leaves out.

import header from "virtual:clang/header";
import { disassemble, type Source, translate } from "../../../pkg/src/translate.ts";
import instantiate, * as rust from "../../module/genplay.js";
import moduleUrl from "../../module/genplay_bg.wasm?url";
import { ClangWorker } from "./runner.ts";

export async function start(module: WebAssembly.Module) {
  await instantiate({ module_or_path: await (await fetch(moduleUrl)).arrayBuffer() });
  const worker = new ClangWorker({ module, header });
  return {
    compile: (source: Source, target: string, signal?: AbortSignal) =>
      translate(rust, worker.runner(signal), source, target),
    bitcodeToText: (bitcode: Uint8Array, signal?: AbortSignal) =>
      disassemble(rust, worker.runner(signal), bitcode),
  };
}
