import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { corpus, corpusPath, fromRoot } from "./support/files.ts";

const load = () => import(fromRoot("pkg/dist/index.js"));
const native = process.env.GENPLAY ?? fromRoot("target/checked/genplay");

// Gen IR on every target of its case, and LLVM IR on one, a different one from case to case.
test("the package compiles the corpus to the native bytes", async () => {
  const { compile } = await load();
  for (const [index, name] of readdirSync(fromRoot("tests/corpus")).entries()) {
    const { targets } = JSON.parse(corpus(name, "peers.json"));
    const llvm = ["kernel.ll", targets[index % targets.length]];
    for (const [file, target] of [...targets.map((target) => ["kernel.gir", target]), llvm]) {
      const { code } = await compile(corpus(name, file), { target });
      const words = ["compile", corpusPath(name, file), "--target", target, "--emit", "bin"];
      const bytes = execFileSync(native, words, { stdio: "pipe" });
      expect(bytes.equals(code), `${name}/${file} on ${target}`).toBe(true);
    }
  }
});

test("the package runs a kernel, and places a refusal", async () => {
  const { compile, run } = await load();
  const { image } = await compile(corpus("ops_int"), { target: "skl" });
  const { buffers, findings } = await run(image, corpus("ops_int", "launch.json"));
  const words = ["run", corpusPath("ops_int"), "--target", "skl", "--launch"];
  const printed = execFileSync(native, [...words, corpusPath("ops_int", "launch.json")]);
  expect({ buffers, findings }).toEqual({ buffers: JSON.parse(printed).buffers, findings: [] });
  await expect(compile("\nADD.flaot %3 %1 %2", { target: "skl" })).rejects.toMatchObject({
    name: "GenplayError",
    line: 2,
  });
});

test("the package takes code in dwords as its bytes", async () => {
  const { compile, disassemble } = await load();
  const { code } = await compile(corpus("saxpy"), { target: "skl" });
  expect(await disassemble(new Uint32Array(code.buffer), "skl")).toBe(await disassemble(code, "skl"));
});
