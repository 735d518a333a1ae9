import { App, expect, test } from "./support/app.ts";
import { present } from "./support/present.ts";

const draft = (mark: string) => `ADD.int32 %50 %51 %52 // ${mark}`;

/** Enters a text whose compile traps or hangs. The module decodes text for every answer, so the fault goes there. */
async function enterWithFault(app: App, fault: "trap" | "hang", text: string) {
  await app.example("saxpy");
  await app.editor.press("ControlOrMeta+a");
  await app.settle();
  await present(app.page.workers().at(-1)).evaluate((fault) => {
    TextDecoder.prototype.decode = () => {
      while (fault === "hang");
      throw new WebAssembly.RuntimeError("unreachable");
    };
  }, fault);
  await app.page.keyboard.insertText(text);
}

test("a draft survives a reload, an example and a link", async ({ app, page }) => {
  const link = await app.link();
  await app.paste(draft("first"));
  await app.choose("Target", "bxt");
  await page.reload();
  await expect(app.editor).toContainText("first");
  await expect(app.picker("Target")).toHaveValue("bxt");

  await app.example("mandelbrot");
  await app.press("Back to your draft");
  await expect(app.editor).toContainText("first");

  await page.goto(link);
  await expect(app.editor).toContainText("saxpy");
  await app.paste(draft("second"));
  await page.reload();
  await expect(app.editor).toContainText("second");
  await app.press("Examples");
  await app.root
    .getByRole("list", { name: "Your drafts" })
    .getByRole("button", { name: /characters/ })
    .last()
    .click();
  await expect(app.editor).toContainText("first");
});

test("two tabs keep a draft each", async ({ app, context, site }) => {
  await app.paste(draft("one"));
  await app.drafts();
  const other = await new App(await context.newPage()).open(site);
  await expect(other.editor).toContainText("one");
  await other.type("one", " two");
  for (const [tab, mark] of [
    [app, /one$/],
    [other, /one two$/],
  ] as const) {
    await tab.page.reload();
    await expect(tab.editor).toHaveText(mark);
  }
  expect(await app.drafts()).toHaveLength(2);
});

const STORAGE_FAULTS = {
  blocked: () =>
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("", "SecurityError");
      },
    }),
  full: () => {
    for (let size = 1 << 22, key = localStorage.length; size > 0; ) {
      try {
        localStorage.setItem(String(key++), "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  },
};

for (const [name, fault] of Object.entries(STORAGE_FAULTS)) {
  test(`a draft survives storage that is ${name}`, async ({ page, site }) => {
    await page.addInitScript(fault);
    const app = await new App(page).open(site);
    await app.paste(draft("kept"));
    await app.says("storage is blocked, or has no room");
    await app.example("histogram");
    await app.reload();
    await expect(app.editor).toContainText("histogram");
    await app.back();
    await expect(app.editor).toContainText("kept");
  });
}

test("a crash is an internal error with a report, and the next edit compiles", async ({ app }) => {
  await enterWithFault(app, "trap", draft("crashes"));
  await expect(app.root.getByRole("alert")).toContainText(/Internal error.*unreachable/);
  await expect(app.region("Binary").getByText("stale")).toBeVisible();
  expect(await app.copy("Share", "Copy report")).toMatch(/^(?=.*#v1\.)(?=.*unreachable)/s);

  // A new worker answers for the last good code.
  await app.rows("Machine code").last().click();
  await expect(app.region("Instruction bits")).toContainText("EOT");

  await app.paste("XOR.int32 %50 %51 %52");
  await expect(app.region("Binary")).toContainText("xor");
  await expect(app.root.getByRole("alert")).toHaveCount(0);
});

for (const [name, fault] of Object.entries({ working: () => {}, ...STORAGE_FAULTS })) {
  test(`input that crashed is not compiled again by reloads, with storage ${name}`, async ({
    page,
    site,
  }) => {
    await page.addInitScript(fault);
    const app = await new App(page).open(site);
    await enterWithFault(app, "trap", draft("crashes"));
    await app.says("Internal error");
    for (let reloads = 0; reloads < 2; reloads++) {
      await app.reload();
      await expect(app.editor).toContainText("crashes");
      await expect(app.rows("Machine code")).toHaveCount(0);
    }
    await app.press("Compile");
    await expect(app.region("Binary")).toContainText("add");
  });
}

test("a worker that dies without a word is replaced by the next edit", async ({ app, page }) => {
  const worker = present(page.workers()[0]);
  await Promise.all([worker.waitForEvent("close"), worker.evaluate(() => setTimeout(() => close()))]);
  // This question is never answered, and the compile queues behind it.
  await app.button("Previous stage").click();
  await app.paste(draft("kept"));
  await expect(app.region("Binary")).not.toContainText(":f");
  await app.reload();
  await expect(app.editor).toContainText("kept");
});

test("patched code is a draft at once", async ({ app }) => {
  await app.rows("Machine code").first().click();
  await app.press("Turn into nop");
  await app.press("Apply");
  await app.reload();
  await expect(app.rows("Machine code").first()).toContainText("nop");
});

test("a compile that does not end is superseded, stopped, or survived by a reload", async ({ app, page }) => {
  const hang = async (text: string) => {
    await enterWithFault(app, "hang", text);
    await app.says("Compiling…");
  };
  await hang(draft("hangs"));
  await app.paste("XOR.int32 %50 %51 %52");
  await expect(app.region("Binary")).toContainText("xor");

  await hang("SHL.int32 %50 %51 %52");
  await app.press("Stop compiling");
  await expect(app.editor).toContainText("SHL");
  await app.press("Compile");
  await expect(app.region("Binary")).toContainText("shl");

  await hang(draft("interrupted"));
  await page.reload();
  await expect(app.editor).toContainText("interrupted");
  await app.says("kept it busy");
});
