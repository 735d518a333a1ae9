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

await runLLVM(null, {}, quiet);
parentPort.on("message", async (invocation) => {
  const { output, log } = streams();
  const options = { ...quiet, stdout: output.write, stderr: log.write };
  const code: number | undefined = await Promise.resolve()
    .then(() => runLLVM(["clang", ...invocation.arguments], tree(invocation.files), options))
    .then(
      () => 0,
      (error) => error.code,
    );
  parentPort.postMessage(typeof code === "number" ? { code, output: output.text, log: log.text } : "crashed");
});
parentPort.postMessage(null);
