import { readdirSync, readFileSync } from "node:fs";
import { App, expect, test } from "./support/app.ts";
import { fromRoot } from "./support/files.ts";

const built = (file: string) => fromRoot(`web/dist/manual/${file}`);
const read = (file: string) => readFileSync(built(file), "utf8");
const pages = () => readdirSync(built("")).filter((file) => file.endsWith(".html"));

test("every link of the manual leads somewhere", () => {
  for (const file of pages()) {
    for (const [, target, anchor] of read(file).matchAll(/href="([\w-]+\.html)?(?:#([\w-]+))?"/g)) {
      expect(pages(), file).toContain(target ?? file);
      if (anchor) expect(read(target ?? file).includes(`id="${anchor}"`), `${file}: #${anchor}`).toBe(true);
    }
  }
});

test("every demo of the manual compiles with no clang, and runs if it says so", async ({ page, site }) => {
  test.slow();
  let demos = 0;
  for (const file of pages().filter((file) => read(file).includes("<gen-playground"))) {
    await page.goto(`${site}manual/${file}`);
    for (const root of await page.locator("gen-playground").all()) {
      await root.scrollIntoViewIfNeeded();
      await expect(root.getByText(/\d+ instructions?$/).last(), `a demo of ${file}`).toBeVisible();
      if ((await root.getAttribute("run")) === null)
        await expect(root.getByRole("alert"), `a demo of ${file}`).toHaveCount(0);
      else await expect(root.getByText(/instructions issued/), `a demo of ${file}`).toBeVisible();
      demos++;
    }
  }
  expect(demos).toBeGreaterThan(0);
});

test("a demo never scrolls the page around it", async ({ page, site }) => {
  await page.setViewportSize({ width: 1366, height: 500 });
  await page.goto(`${site}manual/one-kernel.html`);
  const demo = new App(page, page.locator("gen-playground").first());
  const top = await demo.root.evaluate((element) => {
    scrollBy(0, element.getBoundingClientRect().top - innerHeight - 50);
    return scrollY;
  });
  await demo.settle();
  expect(await page.evaluate(() => scrollY)).toBe(top);
});

test("the manual lists every page in a group, and finds a word", async ({ page, site }) => {
  await page.goto(`${site}manual/`);
  const groups = page.getByRole("navigation").locator("[role=group]");
  await expect(groups).toContainText([/^Learn/, /^Do/, /^Look up/, /^Work on/]);
  await expect(groups.getByRole("link")).toHaveCount(pages().length - 1);

  const search = page.getByRole("searchbox");
  await search.fill("xyzzy");
  await expect(page.getByRole("list", { name: "Results" })).toHaveText(/nothing/);
  await search.fill("GENPLAY_CLA");
  await expect(page.getByRole("list", { name: "Results" }).getByRole("link").first()).toContainText(
    "GENPLAY_CLANG",
  );
  await search.press("Enter");
  await expect(page).toHaveURL(/\.html#/);
  await expect(page.getByRole("main")).toContainText("GENPLAY_CLANG");
});

test("a term in the playground gives its meaning", async ({ app }) => {
  await expect(app.root.getByText("critical path", { exact: true })).toHaveAttribute(
    "title",
    /longest chain/,
  );
  const row = app.rows("Machine code").last();
  for (const [token, term] of [
    ["(W)", /NoMask: ./],
    ["send", /message: ./],
    ["{EOT}", /EOT: ./],
  ] as const) {
    await row.getByText(token, { exact: true }).hover();
    await expect(row.getByText(token, { exact: true })).toHaveAttribute("title", term);
  }
});
