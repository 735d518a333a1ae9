import { expect, test } from "./support/app.ts";
import { corpus, corpusPath, peerImage } from "./support/files.ts";
import { present, textOf } from "./support/present.ts";

test("the timeline says what a stall waits for", async ({ app }) => {
  await app.tab("Timeline");
  await expect(app.region("Timeline")).toContainText("model's estimate");
  await app
    .rows("Instructions in time")
    .filter({ hasText: /\d\d+ cycles: waits for/ })
    .last()
    .click();
  const stalled = await textOf(app.selected("Machine code").first());
  await app.press("Go to the cause");
  await expect(app.selected("Machine code").first()).not.toHaveText(stalled);
});

test("the register map shows ranges, pressure and spills", async ({ app }) => {
  await app.example("pressure_128");
  await app.choose("SIMD", "16");
  await app.tab("Registers");
  await expect(app.region("Registers")).toContainText(/At most 1\d\d of 128 registers live · [1-9]\d* spill/);
  await app.rows("Live ranges").nth(10).click();
  await expect(app.region("Registers")).toContainText(/live from instruction \d+ to \d+/);
  await expect(app.selected("Machine code").first()).toBeVisible();
});

test("two targets, two option sets and a kernel image are compared", async ({ app }) => {
  await app.example("byte_load");
  const image = await app.copy("Export", "Copy the kernel image");
  await app.tab("Compare");
  const compare = app.region("Compare");
  await expect(
    compare
      .getByRole("table", { name: "Every generation" })
      .getByRole("row", { name: /^\w{3} (16|32) \d+ \d+ \d+ 0 [\d,]+$/ }),
  ).toHaveCount(9);

  await app.choose("Compare with", "hsw");
  await app.press("Next difference");
  await expect(app.selected("Aligned instructions")).toContainText(/[≠+−↕]/);
  await app.choose("Compare with", "same");
  await expect(compare.getByText("0 differences", { exact: true })).toBeVisible();

  await app.press("Other options");
  await app.choose("byte-gather", "on");
  await expect(compare.getByText(/^[1-9]\d* differences?/)).toBeVisible();

  await app.page.keyboard.press("Escape");
  await app.press("Other code");
  await compare.getByRole("textbox").fill(image);
  await expect(compare.getByText("0 differences", { exact: true })).toBeVisible();
});

test("a launch and its results outlast a new name and a reload", async ({ app }) => {
  await app.paste(corpus("sobel"));
  await app.tab("Run");
  await app.chooseFile("Open launch", corpusPath("sobel", "launch.json"));
  await app.chooseFile("Open expected results", corpusPath("sobel", "expected.json"));
  await app.paste(corpus("sobel").replace("sobel", "edges"));
  await app.reload();
  await expect(app.button("Forget expected results")).toBeVisible();
  await expect(await app.run()).toContainText("The results are the expected ones");
  await app.paste(corpus("saxpy"));
  await expect(app.region("Run")).toContainText("The last launch was for another kernel");
});

test("a proposed launch is edited as numbers, run, and stepped through", async ({ app }) => {
  await app.paste(corpus("saxpy").replace("saxpy", "axpy"));
  await app.tab("Run");
  await app.press("Propose");
  const { field } = app;
  const values = {
    "Global size": "4",
    "Local size": "4",
    "Argument x": "1 2 3 4",
    "Argument y": "10, 20, 30, 40",
    "Argument n": "3",
  };
  for (const name of ["x", "y", "a"]) await app.choose(`Type of ${name}`, "f32");
  for (const [name, text] of Object.entries(values)) await field(name).fill(text);
  await field("Argument a").fill("two");
  await expect(app.region("Run").getByRole("alert")).toContainText("two");
  await field("Argument a").fill("2");
  await app.run();
  await expect(app.rows("Elements")).toHaveText([
    /^0 10\S* 12\S* 12/,
    /^1 20\S* 24\S* 24/,
    /^2 30\S* 36\S* 36/,
    /^3 40\S* 40\S* 40/,
  ]);

  await app.press("Step through a thread");
  const step = app.root.getByRole("spinbutton", { name: "Step" });
  await app.press("Step forwards");
  await expect(step).toHaveValue("1");
  await app.press("Step back");
  await expect(step).toHaveValue("0");

  await app
    .rows("Machine code")
    .filter({ hasText: /(mad|add) .*:f/ })
    .first()
    .click();
  await app.root.getByRole("checkbox", { name: "Breakpoint" }).check();
  await app.press("On to a breakpoint");
  await expect(app.region("Stepper")).toContainText(/(mad|add) .*:f/);
  await expect(app.region("Stepper").getByRole("row", { name: /^2 on 36/ })).toBeVisible();
  await expect(app.region("Stepper").getByRole("row", { name: /^4 off/ })).toBeVisible();
});

test("images are shown as pictures", async ({ app }) => {
  await app.example("image_zoom");
  const run = await app.run();
  const colours = (name: string) =>
    run.getByRole("img", { name: `Picture: ${name}` }).evaluate((canvas: HTMLCanvasElement) => {
      const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height);
      return pixels && new Set(new Uint32Array(pixels.data.buffer)).size;
    });
  for (const name of ["simulated", "interpreter"]) await expect.poll(() => colours(name)).toBeGreaterThan(8);
});

test("a long run shows progress and can be stopped", async ({ app }) => {
  await app.example("mandelbrot");
  await app.paste(
    corpus("mandelbrot").replace(
      /^LABEL \$0$/m,
      "LABEL $0\nLABEL $99\nSYNC.workgroup\nEQ.int32 %900 %26 %26\nBRA<%900> -> label$$99\nLABEL $98",
    ),
  );
  await app.tab("Run");
  await app.button("Run").click();
  await app.says(/[1-9][\d,]* instructions so far/);
  await app.press("Stop");
  await expect(app.root.getByRole("progressbar")).toHaveCount(0);
  await expect(app.rows("Elements")).toHaveCount(0);
});

test("a failing kernel is shrunk, and still fails", async ({ app }) => {
  await app.paste(corpus("wg_reduce_int"));
  await app.press("Options");
  await app.choose("undo", "wg-mask");
  await app.page.keyboard.press("Escape");
  await app.tab("Run");
  await app.chooseFile("Open launch", corpusPath("wg_reduce_int", "launch.json"));
  await expect(app.root.getByRole("textbox", { name: "Local size" })).toHaveValue("60");
  await app.run();
  await app.press("Shrink");
  await expect(app.button("Open the smaller kernel")).toBeVisible({ timeout: 60_000 });
  await app.says(/→ (\d|1[0-5]) instructions/);
  await app.tab("Compare");
  await app.tab("Run");
  await app.press("Open the smaller kernel");
  await expect(app.region("Run").getByRole("list", { name: "Findings" })).toContainText("undefined");
  await app.back();
  await expect(app.editor).toContainText("WORKGROUP");
});

test("Beignet's wrong result is traced to the move that causes it, and mended", async ({ app }) => {
  const image = peerImage("wg_reduce_loop", "skl");
  test.skip(!image, "Beignet's images are not beside the repository");
  await app.chooseFile("Open", present(image));
  await expect(app.region("Editor")).toContainText(/kernel image/i);
  await app.tab("Run");
  await app.chooseFile("Open launch", corpusPath("wg_reduce_loop", "launch.json"));
  await app.chooseFile("Open expected results", corpusPath("wg_reduce_loop", "expected.json"));
  await expect(app.button("Forget expected results")).toBeVisible();
  const run = await app.run();
  await expect(app.selected("Elements")).toContainText("≠");
  await app.press(/^Trace element/);
  // The stored value comes of an xor, whose second source should still have been the loop's own value.
  for (const instruction of ["0x390 sends", "0x300 xor"]) {
    await expect(app.region("Stepper").getByRole("status")).toContainText(instruction);
    await app.region("Stepper").getByRole("row", { name: /^0 on/ }).getByRole("button").last().click();
  }
  await expect(app.region("Stepper").getByRole("status")).toContainText("0x210 mov");

  await app.selected("Machine code").first().click();
  await app.press("Turn into nop");
  await app.press("Apply");
  await expect(app.selected("Machine code").first()).toContainText(/0210.*nop/);
  await app.run();
  await expect(app.rows("Elements").first()).toBeVisible();
  await expect(run.getByRole("option", { name: /wrong|≠/ })).toHaveCount(0);
});
