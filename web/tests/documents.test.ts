// Whatever replaces the editor's text makes a new document, and the one before stays.

import { App, expect, test } from "./support/app.ts";
import { corpus, textFile } from "./support/files.ts";

const draft = (mark: string) => `ADD.int32 %50 %51 %52 // ${mark}`;
const ASSEMBLY = "mov (8|M0) r4.0<1>:d 1:d // my own words\nadd (8|M0) r5.0<1>:d r4.0<8;8,1>:d 2:d";

async function patch(app: App) {
  await app.rows("Machine code").first().click();
  await app.press("Turn into nop");
  await app.press("Apply");
  await expect(app.rows("Machine code").first()).toContainText("nop");
}

test("a tab that goes back to its draft does not write over another tab's work", async ({
  app,
  context,
  site,
}) => {
  await app.paste(draft("mine"));
  await app.example("histogram");
  const other = await new App(await context.newPage()).open(site);
  await other.type("mine", " and theirs");
  await other.page.close({ runBeforeUnload: true });
  await expect.poll(app.drafts).toEqual([draft("mine and theirs")]);

  await app.press("Back to your draft");
  await app.type("mine", " again");
  expect((await app.drafts()).sort()).toEqual([draft("mine again"), draft("mine and theirs")]);
});

test("a pasted report opens beside the kernel that it covered", async ({ gir: app }) => {
  const report = await app.copy("Share", "Copy report");
  await app.paste(draft("kept"));
  for (const text of [report, `Here is what I see.\n${report}`, `> ${await app.link()}`]) {
    await app.paste(text);
    await app.press("Open the link");
    await expect(app.region("Binary").getByText("stale")).toHaveCount(0);
    await app.back();
    await expect(app.editor).toHaveText(draft("kept"));
  }
  expect(await app.drafts()).toEqual([draft("kept")]);
});

test("Back, Forward and undo pass through a paste, a file and an example", async ({ app, page }) => {
  await app.paste(draft("one"));
  await app.paste(draft("two"));
  await app.editor.press("ControlOrMeta+z");
  await expect(app.editor).toHaveText(draft("one"));
  await page.goForward();
  await app.chooseFile("Open", textFile("a.gir", draft("three")));
  await expect(app.editor).toHaveText(draft("three"));
  await app.example("histogram");
  await app.reload();
  for (const mark of ["three", "two", "one"]) {
    await app.back();
    await expect(app.editor).toHaveText(draft(mark));
  }
});

test("Apply leaves pasted assembly, and a kernel from a link, a step back", async ({ gir: app, page }) => {
  const link = await app.link();
  await app.paste(ASSEMBLY);
  await patch(app);
  await app.press("Back to your draft");
  await expect(app.editor).toContainText("my own words");

  await app.open(link);
  await patch(app);
  await app.back();
  await expect(app.editor).toContainText("saxpy");
  expect(page.url()).toBe(link);
});

test("an embed has a way back to the reader's edits", async ({ gir: app, page }) => {
  await app.open((await app.link()).replace("#", "embed.html#"));
  await app.type(".decl_function", " // edited");
  await patch(app);
  await app.press("Back to your draft");
  await expect(app.editor).toContainText("edited");
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
});

test("options outlast a reload on a link, an example and a tour", async ({ gir: app, page }) => {
  const link = await app.link();
  for (const open of [
    () => app.open(link),
    () => app.example("histogram"),
    () => app.example("Byte gather"),
  ]) {
    await open();
    await app.choose("Target", "chv");
    await expect.poll(() => page.url()).not.toContain("#");
    await app.reload();
    await expect(app.picker("Target")).toHaveValue("chv");
  }
  await expect(app.region("Tour")).toContainText("Byte gather");
});

test("a link stays in the address when the module cannot be loaded", async ({ app, page }) => {
  const link = await app.link();
  await page.goto("about:blank");
  await page.route("**/*.wasm", (route) => route.fulfill({ status: 503 }));
  await page.goto(link);
  await expect(app.root.getByRole("alert")).toContainText("could not be loaded");
  await app.drafts();
  expect(page.url()).toBe(link);
  await page.unrouteAll();
  await app.reload();
  await app.says("same bytes");
});

test("Propose leaves typed values a step back", async ({ gir: app }) => {
  await app.tab("Run");
  await app.field("Argument a").fill("41.5");
  await app.settle();
  await app.press("Propose");
  await app.press("Propose");
  await expect(app.field("Argument a")).not.toHaveValue("41.5");
  await app.press("Back to your draft");
  await expect(app.field("Argument a")).toHaveValue("41.5");
});

test("a draft of the first release opens whole", async ({ page, site }) => {
  const input = { text: corpus("saxpy"), target: "hsw", kernel: null, simd: 8, settings: { compact: "off" } };
  const [launch, expected] = ["launch.json", "expected.json"].map((file) => corpus("saxpy", file));
  const stored = { version: 1, id: "7", savedAt: 1, title: "saxpy", input, launch, order: 3, expected };
  await page.addInitScript((json) => localStorage.setItem("genplay.draft.1.7", json), JSON.stringify(stored));
  const app = await new App(page).open(site);
  await expect(app.picker("Target")).toHaveValue("hsw");
  await expect(app.picker("SIMD")).toHaveValue("8");
  await expect(await app.run()).toContainText("The results are the expected ones");
  await expect(app.root.getByRole("spinbutton", { name: "Order" })).toHaveValue("3");
  expect(await app.drafts()).toHaveLength(1);
});

test("drafts that the first release could keep only in the tab all open", async ({ app, page }) => {
  const unsaved = ["one", "two"].map((mark, savedAt) => {
    const input = { text: draft(mark), target: "skl", kernel: null, simd: null, settings: {} };
    return { version: 1, id: mark, savedAt, title: mark, input };
  });
  await page.evaluate(
    (state) => {
      history.replaceState(state, "");
      // The page would write its own entry as it is left.
      history.replaceState = () => {};
    },
    { unsaved },
  );
  await app.reload();
  await expect(app.editor).toHaveText(draft("two"));
  await app.back();
  await expect(app.editor).toHaveText(draft("one"));
});

test("a stage of the IR opens as a document, and a pass can be skipped", async ({ gir: app }) => {
  const bytes = await app.bytes();
  await app.choose("Stage", "as read");
  await app.press("Edit from here");
  await expect(app.editor).not.toContainText("decl_function");
  expect(await app.bytes()).toBe(bytes);
  await app.back();

  await app.press("Options");
  await app.root.getByText("skip", { exact: true }).click();
  await app.root.getByRole("checkbox", { name: "if-conversion" }).check();
  await app.field("registers").fill("40");
  await app.settle();
  await expect(app.button("Options (2)")).toBeVisible();
  await expect(app.rows("Machine code").filter({ hasText: "endif" })).toHaveCount(1);
});
