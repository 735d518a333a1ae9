// A result shows only beside the inputs that made it, and what is shared is what is shown.

import { type App, expect, inFreshProfile, test } from "./support/app.ts";
import { corpus, corpusPath, textFile } from "./support/files.ts";
import { present, textOf } from "./support/present.ts";

const verdict = (app: App, tone = "") => app.region("Run").locator(`.results > .note${tone}`);
const differences = (app: App) => app.region("Compare").getByText(/^\d+ differences?/);

async function compareWith(app: App, text: string) {
  await app.press("Other code");
  await app.field("Code to compare with").fill(text);
  await app.page.keyboard.press("Escape");
  await app.settle();
}

test("a verdict goes when its launch changes, and is green only for a comparison", async ({ gir: app }) => {
  const changes = [() => app.field("Argument n").fill("3"), () => app.field("Argument n").fill("x")];
  for (const change of [...changes, () => app.press("Propose")]) {
    if (await app.root.getByRole("alert").isVisible()) await app.field("Argument n").fill("4");
    await app.run();
    await expect(verdict(app, ".good")).toBeVisible();
    await change();
    await expect(verdict(app)).toHaveCount(0);
  }
  await app.chooseFile("Open expected results", textFile("e.json", '{"buffers": {}}'));
  await expect(app.button("Forget expected results")).toBeVisible();
  await app.run();
  await expect(verdict(app, ".info")).toContainText("name no buffer");

  await app.press("Forget expected results");
  await app.paste(await app.copy("Export", "Copy the kernel image"));
  await app.run();
  await expect(verdict(app, ".info")).toContainText("not compared");
});

test("a launch, its expected results and a tour stay with their own kernel", async ({ app }) => {
  await app.example("Masked lanes");
  await app.paste(corpus("saxpy", "kernel.ll"));
  await expect(app.region("Tour")).toHaveCount(0);
  await expect(app.button("Options")).toBeVisible();

  await app.tab("Run");
  const launch = JSON.parse(corpus("saxpy", "launch.json"));
  const unnamed = {
    ...launch,
    kernel: "",
    args: launch.args.map((it: object, at: number) => ({ ...it, name: `arg${at}` })),
  };
  await app.chooseFile("Open launch", textFile("l.json", JSON.stringify(unnamed)));
  await expect(app.field("Global size")).toHaveValue(String(launch.global));
  await app.chooseFile("Open expected results", corpusPath("saxpy", "expected.json"));
  await expect(app.button("Forget expected results")).toBeVisible();
  await app.paste(corpus("saxpy", "kernel.ll").replaceAll("saxpy", "unrelated"));
  await app.says("The last launch was for another kernel");
  await expect(await app.run()).toContainText("agree with the interpreter");
});

test("a link holds an example's launch, and the other side of a comparison", async ({
  gir: app,
  browser,
}) => {
  const image = await app.copy("Export", "Copy the kernel image");
  await app.choose("SIMD", "8");
  await app.tab("Compare");
  await compareWith(app, image);
  const counted = await textOf(differences(app));
  const other = await inFreshProfile(browser, await app.link());
  await expect(differences(other)).toHaveText(counted);
  await expect(other.region("Compare")).toContainText("other code");
  for (const page of [app, other]) await page.tab("Run");
  await expect(other.field("Argument x")).toHaveValue(await app.field("Argument x").inputValue());
});

test("nothing is handed out for a case that is no longer on screen", async ({ app }) => {
  await app.example("large_mixer");
  await app.copy("Share", "Copy report");
  await expect(app.button("Download report file")).toBeVisible();
  await app.type(".decl_function", "\nnonsense %1");
  await expect(app.button("Download report file")).toHaveCount(0);
  await app.press("Export");
  await expect(app.button("Download the bytes")).toBeDisabled();
});

test("a field that cannot be read stops Run, Save and Share", async ({ gir: app }) => {
  await app.tab("Run");
  for (const typed of ["2,5", "2 7"]) {
    await app.field("Argument a").fill(typed);
    await expect(app.region("Run").getByRole("alert")).toContainText("takes one f32");
  }
  await expect(await app.run()).toContainText("Mend the launch first");
  await app.press("Save");
  await expect(app.root.locator(".banners")).toContainText("Mend the launch first");
  await app.press("Share");
  await expect(app.field("Link")).toHaveValue("");
});

test("Compare sees other values, other sizes and raw files", async ({ gir: app }) => {
  const assembly = await app.copy("Export", "Copy the assembly");
  await app.choose("Target", "hsw");
  await app.press("Export");
  const buffer = await app.download("Download the bytes");
  await app.page.keyboard.press("Escape");
  await app.tab("Compare");
  await app.press("Other code");
  await app.chooseFile("Open a file to compare with", { ...textFile("a.bin", ""), buffer });
  await expect(differences(app)).toHaveText("0 differences");
  await expect(app.picker("Compare with")).toHaveValue("");
  await app.page.keyboard.press("Escape");

  await app.choose("Target", "skl");
  await compareWith(app, assembly.replace(/(mad .*?:f +)(r\d+)(.*? )(r\d+)/, "$1$4$3$2"));
  await expect(differences(app)).toHaveText("1 difference");

  await compareWith(app, "");
  await app.choose("Compare with", "same");
  await app.press("Other options");
  await app.choose("compact", "off");
  await expect(differences(app)).toHaveText(/^[1-9]/);
  const change = app.root.getByRole("table", { name: "Both sides" }).getByRole("row", { name: /^change/ });
  await expect(change).toHaveText(/^change=\+\d+/);
});

test("Registers has every argument, by its name, and zooms", async ({ gir: app }) => {
  await app.tab("Registers");
  for (const name of ["a", "n", "load y"])
    await expect(app.rows("Live ranges").getByText(name, { exact: true })).toHaveCount(1);
  await app.example("large_mixer");
  const width = () =>
    app
      .region("Registers")
      .locator(".whole")
      .evaluate((it: HTMLElement) => it.offsetWidth);
  const fitted = await width();
  await app.press("Zoom the registers in");
  expect(await width()).toBeGreaterThan(1.8 * fitted);
});

test("Show all draws every edge that it does not count as left out", async ({ app }) => {
  await app.example("large_mixer");
  const edges = (await app.copy("Export", "Copy the graph as DOT")).match(/ -> /g)?.length;
  await app.press("Show all");
  await app.press("Fit");
  const said = await textOf(app.region("Schedule").getByText(/that others imply/));
  const implied = Number(said.match(/([\d,]+) edges that/)?.[1]?.replace(",", ""));
  const paths = await app
    .list("Dependency graph")
    .locator(".edge")
    .evaluateAll((all) => all.map((it) => it.getAttribute("d")).join());
  expect(present(paths.match(/M/g)).length + implied).toBe(edges);
});

test("a kernel's own fault is not laid on the compiler", async ({ gir: app }) => {
  await app.paste(corpus("saxpy").replace("%56 %52 %55", "%56 %52 %59"));
  await expect(await app.run()).toContainText("the kernel is at fault");
  await expect(app.button("Shrink")).toHaveCount(0);

  await app.paste(corpus("saxpy"));
  const expected = corpus("saxpy", "expected.json").replace("0ad3bbc1", "00000000");
  await app.chooseFile("Open expected results", textFile("e.json", expected));
  await expect(app.button("Forget expected results")).toBeVisible();
  await expect(await app.run()).toContainText("The interpreter agrees with the code");
  await expect(app.button("Shrink")).toHaveCount(0);

  await app.press(/^Trace element/);
  const stored = (await textOf(app.selected("Elements").locator("code").nth(1))).trim();
  await expect(app.region("Stepper").locator(".traced")).toHaveText(stored);
});

test("a run that was stopped has no cycles", async ({ gir: app }) => {
  await app.paste(
    corpus("saxpy")
      .replace("LOADI.uint32 %57 2", "SYNC.workgroup\nLOADI.uint32 %57 2")
      .replace("GE.int32 %48 %47 %44", "LOADI.int32 %90 16\nGE.int32 %48 %0 %90"),
  );
  await app.tab("Run");
  await app.field("Local size").fill("32");
  const run = await app.run();
  await expect(run).toContainText("deadlock");
  await expect(run).not.toContainText(/about \d+ cycle/);
});

test("stale code marks no line, and a chosen block stays through the stages", async ({ gir: app }) => {
  await app.type(".decl_function", "\n\nnonsense %1");
  await app.rows("Machine code").nth(3).click();
  await expect(app.region("Instruction bits")).toBeVisible();
  await expect(app.editor.locator(".cm-line.selected")).toHaveCount(0);

  await app.example("matmul_tiled");
  await app.rows("Instructions").first().click();
  await app.press("Block B0");
  await app.list("Control-flow graph").press("ArrowDown");
  await app.page.keyboard.press("Escape");
  await app.press("Previous stage");
  await app.choose("Allocation", "selection");
  await expect(app.button("Block B1")).toBeVisible();
});

test("Bisect names the pass at fault", async ({ app }) => {
  await app.example("Strided regions");
  await app.run();
  await app.press("Bisect");
  await app.says(/first pass that goes wrong is/);
});
