// What must be in sight, and what each thing is called.

import type { Locator } from "@playwright/test";
import { App, expect, test } from "./support/app.ts";
import { corpus, textFile } from "./support/files.ts";
import { boxOf, present } from "./support/present.ts";

const height = async (locator: Locator) => (await boxOf(locator)).height;

test("an instruction has one line, and its whole reason when it is picked", async ({ gir: app }) => {
  await app.says("A compiler and simulator for Intel GPUs");
  const rows = app.rows("Instructions");
  expect(await height(rows.first())).toBe(20);
  await expect(app.list("Instructions")).not.toContainText("The hardware has");
  await expect(app.root.locator(".explanation")).toHaveCount(0);
  await expect(rows.filter({ hasText: "send" }).nth(1)).toContainText("load y");
  await expect(app.rows("Machine code").filter({ hasText: "send" }).nth(1)).toContainText(/read.*\by\b/);
  await expect(app.list("Dependency graph")).toContainText("load y");
  await rows.filter({ hasText: /◆.*mad/ }).click();
  await expect(app.region("Selected instructions").locator(".explanation")).toContainText("one rounding");
});

test("the graph of matmul_tiled opens whole and legible", async ({ app, page }) => {
  await page.setViewportSize({ width: 1920, height: 1080 });
  await app.example("matmul_tiled");
  const rows = Number(
    (await app.copy("Export", "Copy the graph as DOT")).match(/ \[label=.*fillcolor/g)?.length,
  );
  await expect(app.rows("Dependency graph")).toHaveCount(rows);
  for (const node of await app.rows("Dependency graph").all())
    await expect(node).toBeInViewport({ ratio: 0.9 });
  expect(await height(app.rows("Dependency graph").first())).toBeGreaterThan(16);
  await app.says(/edges that others imply are left out/);
});

for (const [name, viewport] of Object.entries({
  laptop: { width: 1366, height: 660 },
  phone: { width: 390, height: 720 },
})) {
  test(`a tour's finding and its trace are in sight on a ${name}`, async ({ app, page }) => {
    await page.setViewportSize(viewport);
    await app.example("Masked lanes");
    await app.press("See the run");
    await expect(
      app.root.getByRole("list", { name: "Findings" }).getByText("undefined", { exact: true }),
    ).toBeInViewport({ ratio: 1 });
    await expect(app.button(/^Trace element/)).toBeInViewport({ ratio: 1 });
    expect(await height(app.region("Run"))).toBeGreaterThan(280);
  });
}

test("the manual's demos show their controls whole", async ({ page, site }) => {
  await page.goto(`${site}manual/tour.html`);
  const demo = new App(page, page.locator("gen-playground").first());
  await demo.root.scrollIntoViewIfNeeded();
  expect((await boxOf(demo.picker("Stage"))).width).toBeGreaterThan(110);
});

test("pasted LLVM IR opens at its kernel, folded, and says where a line went", async ({ app }) => {
  await app.paste(`${"; a line of prose\n".repeat(60)}${corpus("saxpy", "kernel.ll")}`);
  await expect(app.line("spir_kernel")).toBeInViewport();
  await app.editor.press("ControlOrMeta+f");
  await app.page.keyboard.press("Escape");
  await app.editor.hover();
  await app.page.mouse.wheel(0, 2000);
  await expect(app.editor.getByTitle("Unfold").last()).toBeVisible();
  await expect(app.editor).not.toContainText("!0 =");

  await app.example("saxpy");
  await app.line("MUL.float").click();
  await app.says(/fused it into the mad/);
});

test("pasted assembly links to its instructions", async ({ app }) => {
  await app.paste("// mine\nmov (8|M0) r4.0<1>:d 1:d\n\nadd (8|M0) r5.0<1>:d r4.0<8;8,1>:d 2:d");
  await app.line("add").click();
  await expect(app.selected("Machine code")).toHaveText(/add/);
  await app.rows("Machine code").first().click();
  await expect(app.line("mov")).toHaveClass(/selected/);
});

test("a launch of a million elements is not spelt out, and can still be edited", async ({ gir: app }) => {
  const launch = JSON.parse(corpus("saxpy", "launch.json"));
  launch.args[0].buffer = "0000803f".repeat(1 << 20);
  await app.tab("Run");
  await app.chooseFile("Open launch", textFile("l.json", JSON.stringify(launch)));
  await app.says("1,048,568 more");
  await app.field("Argument a").fill("7");
  const saved = JSON.parse(String(await app.download("Save")));
  expect([saved.args[0].buffer === launch.args[0].buffer, saved.args[2].value]).toEqual([true, "0000e040"]);
});

test("a slow question says so, and can be stopped", async ({ gir: app, page }) => {
  await present(page.workers()[0]).evaluate(() => {
    TextDecoder.prototype.decode = () => {
      for (;;);
    };
  });
  await app.root.getByRole("tab", { name: "Registers" }).click();
  await app.press("Stop working");
  await app.tab("Timeline");
  await expect(app.rows("Instructions in time").first()).toBeVisible();
});

test("closing a popover returns the focus", async ({ app, page }) => {
  await app.press("Options");
  await app.picker("compact").focus();
  await page.keyboard.press("Escape");
  await expect(app.button("Options")).toBeFocused();
});
