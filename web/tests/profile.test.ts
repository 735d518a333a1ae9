import { expect, test } from "./support/app.ts";
import { corpus } from "./support/files.ts";
import { boxOf } from "./support/present.ts";

test("a run says why the kernel is slow, beside its source and its binary", async ({ app }) => {
  await app.example("strided", /^Why/);
  const run = await app.run();
  await run.getByText("Profile", { exact: true }).click();
  await app.says("Line 6 touches 16 cache lines a message, where 1 is possible");
  await expect(run.getByRole("row", { name: /limits the kernel/ })).toContainText("global memory");
  const hottest = app.region("Editor").locator(".heat", { hasText: /^[5-9]\d%$/ });
  await expect(hottest).toBeInViewport();
  expect((await boxOf(hottest)).y).toBeCloseTo((await boxOf(app.line("out[i]"))).y, 0);
  await expect(app.region("Binary").locator(".heat").first()).toBeVisible();
  await app.press("Step through a thread");
  await expect(run.getByRole("img", { name: /lanes that are on/ })).toBeVisible();
});

test("a buffer can be a recipe, and both sides of a comparison run", async ({ app }) => {
  await app.tab("Run");
  await app.field("Argument x").fill("count 3 fill 1");
  await app.run();
  await app.says("x has 3 elements");
  await app.tab("Compare");
  await app.press("Run both");
  await expect(app.root.getByRole("table", { name: "Both runs" })).toContainText("change");
});

test("a zebin is exported, opens again and runs", async ({ app }) => {
  await app.paste(corpus("saxpy", "kernel.ll"));
  await app.press("Export");
  const buffer = await app.download("Download the zebin for Intel's driver");
  await app.page.keyboard.press("Escape");
  await app.chooseFile(/^Open/, { name: "saxpy.zebin", mimeType: "application/octet-stream", buffer });
  await app.says("A program binary for skl");
  await expect(await app.run()).toContainText("instructions issued");
});
