// Loads clang, says so, and then answers each invocation with its exit.

import { type Exit, type Invocation, streams, tree } from "./translate.js";

interface Port {
  on(event: "message", listener: (invocation: Invocation) => void): void;
  postMessage(exit: Exit | "crashed" | null): void;
}

declare const process: { getBuiltinModule(name: "node:worker_threads"): { parentPort: Port } };

// The name is a variable, so that neither the type checker nor a bundler looks for the package.
const PACKAGE = "@yowasp/clang";
const { runLLVM } = await import(PACKAGE);
const { parentPort } = process.getBuiltinModule("node:worker_threads");
const quiet = { fetchProgress() {} };

async function run(invocation: Invocation) {
  const { output, log } = streams();
  const options = { ...quiet, stdout: output.write, stderr: log.write };
  const code: number | undefined = await Promise.resolve()
    .then(() => runLLVM(["clang", ...invocation.arguments], tree(invocation.files), options))
    .then(
      () => 0,
      (error) => error.code,
    );
  return typeof code === "number" ? { code, output: output.text, log: log.text } : "crashed";
}

await runLLVM(null, {}, quiet);
// The engine compiles clang's functions as they are first called. That takes seconds, which must
// not count against the user's source.
await run({
  arguments:
    "-cc1 -triple spir64 -O2 -emit-llvm -finclude-default-header -fdeclare-opencl-builtins -isystem /usr/include k.cl -o -".split(
      " ",
    ),
  files: { "k.cl": "kernel void k(global float *p) { p[get_global_id(0)] *= 2; }" },
});
parentPort.on("message", async (invocation) => parentPort.postMessage(await run(invocation)));
parentPort.postMessage(null);
