import { execFileSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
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
    for (const [file, target] of [...targets.map((target: string) => ["kernel.gir", target]), llvm]) {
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
  expect({ buffers, findings }).toEqual({ buffers: JSON.parse(String(printed)).buffers, findings: [] });
  await expect(compile("\nADD.flaot %3 %1 %2", { target: "skl" })).rejects.toMatchObject({
    name: "GenplayError",
    line: 2,
  });
});

test("the package takes the numbers that JSON lacks", async () => {
  const { compile, run } = await load();
  const kernel = await compile(corpus("saxpy"), { target: "skl" });
  const args = [
    { name: "x", type: "f32", values: [-0, Number.NaN, Number.NEGATIVE_INFINITY] },
    { name: "y", type: "i64", values: [-2n, 2n ** 63n - 1n] },
    { name: "a", type: "f32", value: -0 },
    { name: "n", type: "i32", value: -0 },
  ];
  const { buffers } = await run(kernel, { global: [1], local: [1], offset: [-0], args });
  expect(buffers).toEqual({ x: "000000800000c07f000080ff", y: "feffffffffffffffffffffffffffff7f" });
});

test("the package takes code in dwords as its bytes", async () => {
  const { compile, disassemble } = await load();
  const { code } = await compile(corpus("saxpy"), { target: "skl" });
  expect(await disassemble(new Uint32Array(code.buffer), "skl")).toBe(await disassemble(code, "skl"));
});

test("the package outlives traps, and options that throw or are missing", async () => {
  const { compile } = await load();
  const wasm = await import(fromRoot("pkg/dist/genplay.js"));
  const source = corpus("saxpy");
  const { code } = await compile(source, { target: "skl" });
  const throwing = {
    target: "skl",
    get set() {
      throw new Error("mine");
    },
  };
  for (let round = 0; round < 5; round++) {
    await expect(compile(source, throwing)).rejects.toThrow("mine");
    wasm.__wbg_reset_state();
  }
  for (const options of [undefined, {}])
    await expect(compile(source, options)).rejects.toMatchObject({ name: "GenplayError", message: /target/ });
  expect((await compile(source, { target: "skl" })).code).toEqual(code);
});

test("the package takes C, zebins and typed arrays", async () => {
  // clang is the page's dependency, so the package finds it only beside the page.
  const copy = fromRoot("web/node_modules/.cache/genplay/package");
  cpSync(fromRoot("pkg"), copy, { recursive: true });
  const { compile, kernels, run, zebin } = await import(`${copy}/dist/index.js`);
  const source = "kernel void k(global float *y, float a) {\n  y[get_global_id(0)] *= a + N;\n}";
  const options = { target: "skl", options: "-DN=1" };
  const binary = await zebin(source, options);
  expect(await kernels(binary, options)).toEqual(["k"]);
  const args = [
    { name: "y", values: new Float32Array([1, 2]) },
    { name: "a", value: 1 },
  ];
  const { buffers, profile } = await run(await compile(binary, options), { global: [2], local: [2], args });
  expect(buffers.y).toBe("0000004000008040");
  expect(profile.instructions).toContainEqual(expect.objectContaining({ cache_lines: 1 }));
  await expect(compile(source, { target: "skl" })).rejects.toMatchObject({ name: "GenplayError", line: 2 });
  await expect((await load()).compile(source, options)).rejects.toThrow("@yowasp/clang");
});
