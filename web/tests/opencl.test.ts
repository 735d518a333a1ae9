// OpenCL C in the editor. Each test that compiles pays for a start of clang, so they are few and long.

import { execFileSync } from "node:child_process";
import type { BrowserContext } from "@playwright/test";
import { App, expect, inFreshProfile, test } from "./support/app.ts";
import { corpus, corpusPath, textFile } from "./support/files.ts";
import { present, textOf } from "./support/present.ts";
import { findProgram } from "./support/programs.ts";
import { serve } from "./support/servers.ts";

const CLANG = /clang-\d.*\.bin$/;
const SAMPLE = ["matmul_tiled", "image_zoom", "wg_reduce_int", "black_scholes", "goto_irreducible"];

function countDownloads(context: BrowserContext) {
  const downloads: unknown[] = [];
  context.on("request", (request) => CLANG.test(request.url()) && downloads.push(request));
  return downloads;
}

test("a line of C lights its IR, instructions, nodes and bits, and back, with no clang", async ({
  app,
  context,
}) => {
  const downloads = countDownloads(context);
  await app.line("float sum").click();
  for (const list of ["Instructions", "Dependency graph", "Machine code"])
    await expect(app.selected(list).filter({ hasText: "mad" })).toHaveCount(1);
  await app.tab("LLVM IR");
  await expect(app.line("fmuladd")).toHaveClass(/selected/);
  await app.tab("saxpy.cl");
  await app.rows("Instructions").filter({ hasText: "store y" }).click();
  await expect(app.editor.locator(".selected")).toHaveText("    y[i] = sum;");
  await expect(app.region("Selected instructions")).toContainText("saxpy.cl:9");
  expect(await app.copy("Export", "Copy the assembly")).toContain("// saxpy.cl:9");

  await app.choose("Target", "hsw");
  await app.example("hello", "OpenCL C");
  await expect((await app.run()).getByRole("status", { name: "Output of printf" })).toContainText(
    "item 3 has 3.0,3.5",
  );

  await app.tab("LLVM IR");
  await app.type("spir_kernel", " ; mine");
  await expect(app.root.getByRole("tab", { name: "LLVM IR" })).toHaveCount(0);
  await expect(app.root.getByText("stale")).toHaveCount(0);
  await app.back();
  await expect(app.editor).toContainText("printf(");
  expect(downloads).toHaveLength(0);
});

test("a link and an element hold the source and its IR, and open with no clang", async ({
  app,
  browser,
  page,
  context,
}) => {
  const [link, bytes] = [await app.link(), await app.bytes()];
  expect(link.length).toBeLessThan(2500);
  const other = await inFreshProfile(browser, link);
  await expect(other.editor).toContainText("float sum");
  await other.says("same bytes");

  const [markup, downloads] = [await app.copy("Share", "Copy element"), countDownloads(context)];
  await serve(
    async () => `<!doctype html><meta charset="utf-8">${markup}`,
    async (origin) => {
      await page.goto(origin);
      const demo = new App(page, page.locator("gen-playground"));
      await demo.line("y[i] = sum").click();
      await expect(demo.selected("Machine code")).toHaveText(/send/);
      expect(bytes.replace(/\s/g, "")).toContain(
        (await textOf(demo.selected("Machine code").locator(".bytes"))).replace(/\s/g, ""),
      );

      await demo.type("y[i] = sum", " y[i] = sqrt(sum);");
      await demo.says(/needs clang, which is [\d.]+ MB/);
      expect(downloads).toHaveLength(0);
      await demo.press("Download clang");
      await expect(demo.region("Binary")).toContainText("math.sqt");
    },
  );
});

test("a failed or stopped download loses nothing, and clang is kept for later visits", async ({
  app,
  page,
  context,
}) => {
  await page.route(CLANG, (route) => route.fulfill({ status: 503 }));
  await app.type("y[i] = sum", " y[i] = sqrt(sum);");
  await app.says("clang could not be loaded");
  await expect(app.region("Binary").getByText("stale")).toBeVisible();

  await page.unrouteAll();
  await page.route(CLANG, () => {});
  await app.button("Try again").click();
  await expect(app.root.getByRole("progressbar", { name: "Download of clang" })).toBeVisible();
  await app.press("Stop the download");
  await page.unrouteAll({ behavior: "ignoreErrors" });
  await app.press("Try again");
  await expect(app.region("Binary")).toContainText("math.sqt");

  const downloads = countDownloads(context);
  await app.reload();
  await expect(app.region("Binary")).toContainText("math.sqt");
  await app.type("sqrt(sum)", " y[i] = exp2(sum);");
  await expect(app.region("Binary")).toContainText("math.exp");
  expect(downloads).toHaveLength(0);
});

test("pasted C has its errors at their ranges, build options and headers", async ({ app, browser }) => {
  const problems = app.region("Editor").getByRole("alert");
  await app.paste('#include "scale.h"\nkernel void k(global float *p) {\n  p[0] = SCALE(p[1]) * FACTOR;\n}');
  await expect(problems).toContainText("scale.h");
  await app.chooseFile("Add header", textFile("scale.h", "#define SCALE(x) sqrt(x)\r\n"));
  await expect(problems).toContainText(/Line 3, column 24: .*FACTOR/);
  await expect(app.editor.locator(".problem.error")).toHaveText("FACTOR");
  await app.field("Build options").fill("-DFACTOR=3 -cl-fast-relaxed-math");
  await expect(app.region("Binary")).toContainText("math.sqt");

  const other = await inFreshProfile(browser, await app.link());
  await expect(other.field("Build options")).toHaveValue(/FACTOR=3/);
  await other.tab("scale.h");
  await expect(other.editor).toContainText("sqrt(x)");

  await app.tab("scale.h");
  await app.type("SCALE", "\nint broken(");
  await expect(problems.first()).toBeVisible();

  await app.paste("");
  await app.tab("kernel.cl");
  await app.paste(`kernel void k(global int *p) { p[0] = ${"p[1] + ".repeat(20_000)}1; }`);
  await expect(problems.first()).toBeVisible();
  await app.field("Build options").fill("-cl-std=CLC++");
  await app.paste(
    "template <class T> T both(T a) { return a ^ (a >> 3); }\nkernel void k(global int *p) { p[0] = both(p[1]); }",
  );
  await expect(app.region("Binary")).toContainText("xor");
});

test("a sample of the corpus runs right from its source, and bitcode opens", async ({ app }) => {
  test.slow();
  await app.tab("Run");
  for (const name of SAMPLE) {
    await app.chooseFile("Open", corpusPath(name, "kernel.cl"));
    await expect(app.editor).toContainText(present(corpus(name, "kernel.cl").split("\n")[0]));
    await app.settle();
    await app.chooseFile("Open launch", corpusPath(name, "launch.json"));
    await expect(app.root.getByText("for another kernel")).toHaveCount(0);
    await app.chooseFile("Open expected results", corpusPath(name, "expected.json"));
    await expect(app.button("Forget expected results")).toBeVisible();
    await expect((await app.run()).locator(".note.good"), name).toContainText("the expected ones");
  }

  const clang = findProgram("GENPLAY_CLANG", "clang", "clang-19", "clang-14");
  test.skip(!clang, "no clang is installed to make bitcode");
  const flags = ["-target", "spir64", "-O2", "-c", "-emit-llvm", "-o", "-"];
  const buffer = execFileSync(present(clang), [...flags, corpusPath("saxpy", "kernel.cl")]);
  await app.chooseFile("Open", { ...textFile("saxpy.bc", ""), buffer });
  await expect(app.region("Editor")).toContainText(/LLVM IR.*saxpy/);
});
