import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { assemble, compile, disassemble, GenplayError, run, version, zebin } from "genplay";

const source = readFileSync("kernel.gir", "utf8");
const kernel = await compile(source, { target: "skl" });
assert.equal(kernel.name, "saxpy");
// Bare code cannot name the argument behind a surface.
assert.equal(await disassemble(kernel.code, "skl"), kernel.assembly.replace(/ \([xy]\)$/gm, ""));
assert.equal((await assemble(kernel.assembly, "skl")).length, kernel.code.length);

const launch = JSON.parse(readFileSync("launch.json", "utf8"));
const { buffers, findings } = await run(kernel.image, launch);
assert.deepEqual(findings, []);
assert.equal(buffers.x, launch.args[0].buffer);
assert.notEqual(buffers.y, launch.args[1].buffer);

const wide = await compile(source, { target: "skl", simd: 8, set: { compact: "off" } });
assert.equal(wide.simd, 8);
assert.equal(wide.code.length % 16, 0);

const damaged = compile("MUL.float %52 %50 %51\nADD.flaot %53 %52 %52", { target: "skl" });
await assert.rejects(damaged, (error) => error instanceof GenplayError && error.line === 2);
// @ts-expect-error: the types know the targets.
await assert.rejects(compile(source, { target: "pvc" }), /unknown target/);

// Each of these makes the same buffers of the launch.
for (const file of ["kernel.cl", "kernel.spv"]) {
  const program = await zebin(readFileSync(file), { target: "skl" });
  for (const input of [readFileSync(file), program]) {
    const other = await run(await compile(input, { target: "skl" }), launch);
    assert.deepEqual(Object.values(other.buffers), Object.values(buffers), file);
  }
}

const manifest = JSON.parse(readFileSync("node_modules/genplay/package.json", "utf8"));
assert.equal(await version(), manifest.version);
process.stdout.write(kernel.code);
