import { expect, test } from "./support/app.ts";
import { corpus, corpusPath } from "./support/files.ts";
import { boxOf, textOf } from "./support/present.ts";

const PANES = ["Selected instructions", "Schedule", "Binary"];
const LISTS = ["Instructions", "Dependency graph", "Machine code"];

test("all three panes change with the target", async ({ app }) => {
  await expect(app.editor).toContainText("saxpy");
  await expect(app.rows("Machine code").last()).toContainText("EOT");
  expect(
    await app
      .picker("Target")
      .evaluate(({ options }: HTMLSelectElement) => [...options].map(({ value }) => value)),
  ).toEqual(["ivb", "hsw", "bdw", "chv", "skl", "bxt", "icl", "tgl", "dg2"]);

  await app.paste(corpus("byte_load"));
  await app.choose("Target", "ivb");
  const contents = () => Promise.all(LISTS.map((list) => app.rows(list).allTextContents()));
  const before = await contents();
  await app.choose("Target", "hsw");
  for (const [index, after] of (await contents()).entries()) {
    expect(after.length, PANES[index]).toBeGreaterThan(5);
    expect(after, PANES[index]).not.toEqual(before[index]);
  }

  await app.choose("SIMD", "8");
  await expect(app.region("Binary")).not.toContainText("(16|");
});

test("the newer targets have every view, and run the first example", async ({ app }) => {
  for (const target of ["icl", "tgl", "dg2"]) {
    await app.choose("Target", target);
    await app.rows("Machine code").filter({ hasText: "load y" }).first().click();
    await expect(app.selected("Dependency graph").first()).toContainText("load y");
    await expect(app.region("Instruction bits").locator(".bits .cut > span")).toHaveCount(128);
    for (const tool of ["Timeline", "Registers", "Compare"]) {
      await app.tab(tool);
      await expect(app.region(tool).getByRole("listbox").getByRole("option").first()).toBeVisible();
    }
    await expect(await app.run(), target).toContainText("agree with the interpreter");
    await expect(app.root.getByRole("alert"), target).toHaveCount(0);
  }
});

test("SPIR-V opens as text, and runs", async ({ app }) => {
  await app.chooseFile("Open", corpusPath("saxpy", "kernel.spv"));
  await expect(app.editor).toContainText("OpFunction");
  await app.rows("Machine code").filter({ hasText: "store" }).click();
  await expect(app.editor.locator(".selected")).toContainText("OpStore");
  await expect(await app.run()).toContainText("agree with the interpreter");
});

test("a line, an instruction, a node and a word each light up the others", async ({ gir: app }) => {
  const { line } = app;
  const expectAll = async (text: string, opcode: string) => {
    await expect(line(text)).toHaveClass(/selected/);
    for (const list of LISTS) await expect(app.selected(list).first()).toContainText(opcode);
  };
  await line("STORE.float").click();
  await expectAll("STORE.float", "store y");
  for (const list of LISTS) {
    await line(".decl_function").click();
    await expect(app.selected(list)).toHaveCount(0);
    await app.rows(list).filter({ hasText: /cmp/ }).first().click();
    await expectAll("GE.int32", "cmp");
  }
});

test("an instruction says why it is there, and the stages can be stepped through", async ({ app }) => {
  await app.example("byte_load");
  await app.editor.getByText("LOAD", { exact: true }).first().click();
  await app.selected("Instructions").filter({ hasText: "send" }).first().click();
  await expect(app.region("Selected instructions").locator(".explanation")).toContainText(/gather/i);

  await app.press("Previous stage");
  await expect(app.rows("Instructions").filter({ hasText: /\(16\|/ })).toHaveCount(0);
  await app.choose("Stage", "as read");
  await expect(app.rows("Instructions").filter({ hasText: "load" }).first()).toBeVisible();
  await app.choose("Stage", "binary");
  await app.says(/\d ms$/);
  await expect(app.rows("Instructions").getByTitle("moved").first()).toBeVisible();
});

test("bad input is placed and underlined, and the views stay, marked as stale", async ({ gir: app }) => {
  const before = await app.rows("Machine code").allTextContents();
  await app.paste(corpus("saxpy").replace("MUL.float", "MULL.float"));
  const line =
    corpus("saxpy")
      .split("\n")
      .findIndex((text) => text.startsWith("MUL.float")) + 1;
  await expect(app.root.getByRole("alert")).toContainText(new RegExp(`Line ${line}, column 1: .*MULL`));
  await expect(app.editor.locator(".problem.error").first()).toContainText("MULL");
  await app.editor.locator(".problem.error").first().hover();
  await expect(app.root.locator(".cm-tooltip")).toContainText("MULL");
  for (const pane of PANES) await expect(app.region(pane).getByText("stale")).toBeVisible();
  expect(await app.rows("Machine code").allTextContents()).toEqual(before);

  await app.editor.press("ControlOrMeta+z");
  await expect(app.root.getByText("stale")).toHaveCount(0);
});

test("the editor folds declarations, and explains opcodes and registers", async ({ gir: app }) => {
  await expect(app.editor).not.toContainText("stack_pointer");
  await app.editor.getByText("SHL").first().hover();
  await expect(app.root.locator(".cm-tooltip")).toContainText(/shift/i);
  await app.editor.getByText("%47").first().click();
  await expect(app.editor.locator(".definitions")).toHaveCount(1);
  await expect(app.editor.locator(".uses")).toHaveCount(3);
  await app.editor.getByTitle("Unfold").click();
  await expect(app.editor).toContainText("stack_pointer");
  await app.editor.press("Control+Shift+[");
  await expect(app.editor).not.toContainText("stack_pointer");
});

test("the editor's keys move, delete and search, and the cursor is never folded away", async ({
  gir: app,
  page,
}) => {
  await app.editor.press("ControlOrMeta+f");
  await app.root.getByRole("textbox", { name: "Find", exact: true }).pressSequentially("stack_p");
  await page.keyboard.press("Enter");
  await expect(app.editor).toContainText("stack_pointer");
  await page.keyboard.press("Escape");

  await app.paste("ab😀\ncd");
  for (const key of [
    "ControlOrMeta+End",
    "Delete",
    "Home",
    "Backspace",
    "Backspace",
    "Delete",
    "Shift+ArrowLeft",
    "Backspace",
  ])
    await page.keyboard.press(key);
  await expect(app.editor).toHaveText("ad");
});

test("files open and drop, and one kernel of several is chosen", async ({ app }) => {
  await app.chooseFile("Open", corpusPath("sobel", "kernel.ll"));
  await expect(app.region("Editor")).toContainText(/LLVM IR.*sobel/);

  const dataTransfer = await app.page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "two.gir"));
    return transfer;
  }, corpus("saxpy") + corpus("histogram"));
  await app.editor.dispatchEvent("drop", { dataTransfer });
  await expect(app.picker("Kernel")).toHaveValue("saxpy");
  await app.choose("Kernel", "histogram");
  await expect(app.region("Binary")).not.toContainText(":f");
});

test("the graph names its edges, zooms, finds, and takes its block from the control flow", async ({
  app,
}) => {
  await app.example("matmul_tiled");
  const schedule = app.region("Schedule");
  await expect(schedule).toContainText(/critical path: about \d+ cycles/);
  await schedule.getByRole("searchbox").fill("send");
  await app.settle();
  await schedule.getByRole("searchbox").press("Enter");
  await expect(app.selected("Dependency graph").first()).toContainText(/load|store/);
  await expect(schedule.locator(".explanation")).toContainText(/true, \d+ cycles?: r\d+/);

  const width = async () => (await boxOf(app.selected("Dependency graph").first())).width;
  const before = await width();
  await app.press("Zoom out");
  expect(await width()).toBeLessThan(before);

  await app.choose("Allocation", "selection");
  await expect(app.selected("Dependency graph").first()).toContainText(/v\d+/);

  await app.press(/^Block /);
  await app.root.getByRole("listbox", { name: "Control-flow graph" }).press("ArrowDown");
  const [label] = (await textOf(app.selected("Control-flow graph"))).split(":");
  await expect(app.button(`Block ${label}`)).toBeVisible();
});

test("a large kernel is drawn in part, and its graph expands on demand", async ({ app }) => {
  await app.example("large_mixer");
  expect(await app.rows("Machine code").count()).toBeLessThan(150);
  const hidden = async () =>
    Number(
      (await textOf(app.region("Schedule").getByText(/ hidden behind/)))
        .match(/([\d,]+) hidden/)?.[1]
        ?.replace(",", ""),
    );
  const before = await hidden();
  await app.rows("Dependency graph").filter({ hasText: "hidden neighbours" }).nth(1).click();
  await expect.poll(hidden).toBeLessThan(before);

  await app.root.getByRole("listbox", { name: "Machine code" }).press("End");
  await expect(app.selected("Machine code").last()).toContainText("EOT");
});

test("every bit has a name, and a changed field is decoded and checked at once", async ({ app }) => {
  await app.rows("Machine code").last().click();
  const bits = app.region("Instruction bits");
  await expect(bits.locator(".bits .cut > span")).toHaveCount(128);
  await expect(bits.getByRole("img", { name: /touches r1[12]\d/ })).toBeVisible();
  await expect(bits.getByRole("button", { name: /^0x\w+ mov/ })).toBeVisible();

  await bits.getByRole("textbox", { name: "src0 register" }).fill("5");
  await expect(bits.locator(".subject")).toContainText("r5");
  await expect(bits.getByRole("alert")).toContainText("r112");
  await app.press("Revert");
  await expect(bits.getByRole("alert")).toHaveCount(0);
});

test("the code and the graph are copied and downloaded", async ({ app }) => {
  const hex = (await app.bytes()).replace(/\s/g, "");
  expect(await app.copy("Export", "Copy the assembly")).toContain("EOT");
  await app.press("Export");
  const save = (what: string) => app.download(`Download the ${what}`);
  expect((await save("bytes")).toString("hex")).toBe(hex);
  expect(JSON.parse(String(await save("kernel image"))).code).toBe(hex);
  expect(String(await save("graph as SVG"))).toContain("<svg");
  expect(String(await save("graph as DOT"))).toContain("digraph");
});

test("panes resize and maximise, by keyboard too", async ({ app }) => {
  const width = async () => (await boxOf(app.region("Schedule"))).width;
  const before = await width();
  await app.root.getByRole("separator", { name: "Resize the code" }).press("ArrowLeft");
  await expect.poll(width).toBeGreaterThan(before);

  await app.button("Maximise Schedule").press("Enter");
  await expect.poll(width).toBe(1440);
  await expect(app.region("Binary")).toBeHidden();
  await app.root.getByRole("listbox", { name: "Dependency graph" }).press("ArrowDown");
  await app.button("Restore Schedule").press("Enter");
  await expect(app.selected("Machine code").first()).toBeVisible();
});
