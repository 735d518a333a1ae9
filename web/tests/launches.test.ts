// Nothing that is typed into the launch's form is lost, or passed over.

import { readFileSync } from "node:fs";
import { expect, test } from "./support/app.ts";
import { corpus, corpusPath, textFile } from "./support/files.ts";

test("typing into a proposal that stands in for another kernel's launch loses no key", async ({ app }) => {
  await app.paste(corpus("mandelbrot", "kernel.ll"));
  await app.tab("Run");
  const limit = app.field("Argument limit");
  await limit.press("ControlOrMeta+a");
  await limit.pressSequentially("250", { delay: 60 });
  await app.settle();
  await expect(limit).toHaveValue("250");
  expect(await app.drafts()).toHaveLength(1);
  expect(JSON.parse(String(await app.download("Save"))).args.at(-1).value).toBe("fa000000");
});

test("a launch that was typed stays a step back when its kernel has changed under it", async ({
  gir: app,
}) => {
  await app.tab("Run");
  await app.field("Argument a").fill("41.5");
  await app.type("decl_input.value %44", "\ndecl_input.value %99 more");
  await app.says("The last launch was for another kernel");
  await app.field("Argument n").press("ControlOrMeta+a");
  await app.field("Argument n").pressSequentially("250", { delay: 60 });
  await app.settle();
  await expect(app.field("Argument n")).toHaveValue("250");
  expect(await app.drafts()).toHaveLength(2);
});

test("what is typed beside a field that cannot be read stays", async ({ gir: app }) => {
  await app.tab("Run");
  await app.field("Argument a").fill("abc");
  await app.field("Argument n").fill("7");
  await app.tab("Compare");
  await app.press("Share");
  await app.press("Copy element");
  await expect(app.root.locator(".banners")).toContainText("Mend the launch first");
  await app.page.keyboard.press("Escape");
  await app.tab("Run");
  await expect(app.field("Argument a")).toHaveValue("abc");
  await expect(app.field("Argument n")).toHaveValue("7");
  await app.press("Propose");
  await expect(app.field("Argument a")).not.toHaveValue("abc");
  await app.back();
  await expect(app.field("Argument a")).toHaveValue("abc");
});

test("a recipe stays one, in the form and in the draft, and the tool stays open", async ({ gir: app }) => {
  const recipe = "count 1048576 random 0 1";
  await app.tab("Run");
  await app.field("Argument x").fill(recipe);
  await app.settle();
  expect(await app.drafts()).toHaveLength(1);
  await app.reload();
  await expect(app.field("Argument x")).toHaveValue(recipe);
});

test("the form never shows other values than those that would run", async ({ app }) => {
  await app.paste(corpus("saxpy", "kernel.cl"));
  await app.tab("Run");
  await app.field("Argument x").fill("count 64 fill 1");
  await app.choose("Type of x", "i32");
  await app.says("its data is i32, but the kernel takes float*");
  await app.choose("Type of x", "f32");
  await app.line("float *x").getByText("float").first().dblclick();
  await app.page.keyboard.insertText("int");
  await app.says("The last launch was for another kernel");
  await expect(app.field("Argument x")).not.toHaveValue("count 64 fill 1");
});

test("a kernel that does not compile is shared, whatever is in its launch's form", async ({ gir: app }) => {
  await app.tab("Run");
  await app.field("Argument a").fill("abc");
  await app.type(".decl_function", "\nnonsense %1");
  expect(await app.link()).toContain("#v1.");
});

test("a launch that is too large for storage does not keep the kernel out", async ({ gir: app }) => {
  const launch = JSON.parse(corpus("saxpy", "launch.json"));
  launch.args[0].buffer = "00".repeat(4 << 20);
  await app.tab("Run");
  await app.chooseFile("Open launch", textFile("l.json", JSON.stringify(launch)));
  await app.says("too many to edit here");
  await app.type(".decl_function", " // mine");
  expect((await app.drafts()).join()).toContain("// mine");
  await app.says("no room for all of your draft");
});

test("the launch of stale code is not handed out, and bad expected results are not taken", async ({
  gir: app,
}) => {
  await app.tab("Run");
  await app.chooseFile("Open expected results", textFile("e.json", "hello"));
  await expect(app.root.locator(".banners")).toContainText("expected results");
  await expect(app.button("Open expected results")).toBeVisible();
  await app.type(".decl_function", "\nnonsense %1");
  for (const name of ["Save", "Propose", "Open launch"]) await expect(app.button(name)).toBeDisabled();
});

test("a read outside a buffer is never green", async ({ app }) => {
  await app.tab("Run");
  await app.field("Argument x").fill("1 2 3");
  await expect((await app.run()).locator(".results > .note.warning")).toContainText("1 finding");
});

test("other code outlasts a file, keeps its target, and goes into an embed", async ({ gir: app }) => {
  const typed = "mov (8|M0) r4.0<1>:d 1:d";
  await app.tab("Compare");
  await app.choose("Compare with", "bdw");
  await app.press("Other code");
  await app.field("Code to compare with").fill(typed);
  await expect(app.picker("Compare with")).toHaveValue("bdw");
  const file = corpusPath("histogram", "kernel.gir");
  await app.chooseFile("Open a file to compare with", file);
  await expect(app.field("Code to compare with")).toHaveValue(readFileSync(file, "utf8"));
  await app.back();
  await expect(app.field("Code to compare with")).toHaveValue(typed);
  await app.page.keyboard.press("Escape");
  expect(await app.copy("Share", "Copy element")).toMatch(/other="mov \(8\|M0\)/);
  expect(await app.copy("Share", "Copy iframe")).toContain("panes=compare");
});

test("an embed whose launch cannot be read has no link that would lose it", async ({ gir: app }) => {
  await app.open((await app.link()).replace("#", "embed.html?panes=run#"));
  await app.field("Argument a").fill("2,5");
  await app.says("Cannot open in genplay");
  await expect(app.root.getByRole("link", { name: "Open in genplay" })).toHaveCount(0);
});

test("the answers of Shrink and Bisect are there after a step back", async ({ app }) => {
  await app.example("Masked lanes");
  await expect(app.region("Binary").locator(".mark.changed")).toHaveText(["+"]);
  await app.run();
  await app.press("Bisect");
  await app.says(/first pass that goes wrong is/);
  await app.press("Shrink");
  await app.press("Open the smaller kernel");
  await app.back();
  await app.says(/first pass that goes wrong is/);
  await expect(app.button("Open the smaller kernel")).toBeVisible();
});
