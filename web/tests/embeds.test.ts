import type { Page } from "@playwright/test";
import { App, expect, test } from "./support/app.ts";
import { corpus } from "./support/files.ts";
import { present, textOf } from "./support/present.ts";
import { serve } from "./support/servers.ts";

/** Opens a page of another origin that holds `body`. */
const elsewhere = (page: Page, body: string, use: () => Promise<void>) =>
  serve(
    async () => `<!doctype html><meta charset="utf-8">${body}`,
    async (origin) => {
      await page.goto(origin);
      await use();
    },
  );

test("demos on another origin share a worker, start in view and keep their styles", async ({
  page,
  site,
  context,
}) => {
  const demo = (attributes: string) =>
    `<gen-playground ${attributes}>\n${corpus("byte_load").replace(/^/gm, "    ")}</gen-playground>`;
  const body = `<style>* { color: rgb(1, 2, 3); letter-spacing: 9px } .row { display: none }</style>
    <script type="module" src="${site}embed.js"></script><p class="hint">Outside</p>
    ${demo('target="hsw" panes="selection,binary"')}<div style="height: 3000px"></div>${demo('target="gen8" simd="8" set="compact=off"')}`;
  const modules: unknown[] = [];
  page.on("request", (request) => request.url().endsWith(".wasm") && modules.push(request));

  await elsewhere(page, body, async () => {
    const demos = page.locator("gen-playground");
    const [first, second] = [new App(page, demos.first()), new App(page, demos.last())];
    await expect(first.picker("Target")).toHaveValue("hsw");
    await expect(first.rows("Machine code").first()).toBeVisible();
    await expect(first.region("Schedule")).toHaveCount(0);
    await expect(first.editor).toHaveCSS("letter-spacing", "normal");
    await expect(page.getByText("Outside")).toHaveCSS("color", "rgb(1, 2, 3)");
    await expect(second.editor).toHaveCount(0);

    await second.root.scrollIntoViewIfNeeded();
    await expect(second.picker("Target")).toHaveValue("bdw");
    await second.paste("MUL.float %50 %51 %52 // edited");
    await expect(second.region("Binary")).toContainText(/mul \(8\|.*:f/);
    await expect(first.region("Binary")).not.toContainText(":f");
    expect([page.workers().length, modules.length]).toEqual([1, 1]);

    const link = await second.root.getByRole("link", { name: "Open in genplay" }).getAttribute("href");
    const full = await new App(await context.newPage()).open(present(link));
    await expect(full.editor).toContainText("edited");
  });
});

test("the copied element and iframe show the same code", async ({ app, page }) => {
  await app.choose("Target", "chv");
  const first = await textOf(app.rows("Machine code").first());
  const body = (await app.copy("Share", "Copy element")) + (await app.copy("Share", "Copy iframe"));
  await elsewhere(page, body, async () => {
    for (const root of [page.locator("gen-playground"), page.frameLocator("iframe")]) {
      const demo = new App(page, root);
      await expect(demo.picker("Target")).toHaveValue("chv");
      await expect(demo.rows("Machine code").first()).toHaveText(first);
    }
  });
});
