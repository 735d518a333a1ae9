import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import AxeBuilder from "@axe-core/playwright";
import { App, expect, test } from "./support/app.ts";
import { fromRoot } from "./support/files.ts";

/** The goal is 900,000 bytes, and is not met yet. This ceiling keeps the weight from growing. */
const WEIGHT_LIMIT = 985_000;
const TOOLS = ["Timeline", "Registers", "Compare", "Run"];

async function expectAccessible(page, state) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect
    .soft(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      state,
    )
    .toEqual([]);
}

test("the first load is light, and asks only its own folder", async ({ page, site, context }) => {
  const files = new Set(
    readdirSync(fromRoot("web/dist"), { recursive: true }).filter((file) => file.endsWith(".wasm")),
  );
  context.on("request", (request) => files.add(request.url().replace(site, "") || "index.html"));
  await new App(page).open(site);
  expect([...files].filter((file) => file.includes("worker"))).toHaveLength(1);
  const weight = [...files].reduce(
    (sum, file) => sum + gzipSync(readFileSync(fromRoot(`web/dist/${file}`))).length,
    0,
  );
  console.log(`The first load is ${weight} bytes, gzipped.`);
  expect(weight).toBeLessThan(WEIGHT_LIMIT);
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing in the ${colorScheme} theme`, async ({ app, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await expectAccessible(page, "first screen");
    await app.example("Masked lanes");
    await app.rows("Machine code").nth(3).click();
    for (const tool of TOOLS) {
      await app.tab(tool);
      if (tool === "Run") {
        await app.run();
        await app.press(/^Trace element/);
      }
      await expectAccessible(page, tool);
    }
    await app.paste("ADD.int32 %50 nonsense");
    await app.press("Share");
    await expectAccessible(page, "stale");
    await app.press("Examples");
    await expectAccessible(page, "gallery");
  });
}

test("the theme is switched, and remembered", async ({ app, page }) => {
  const paper = () =>
    page.locator(".playground").evaluate((element) => getComputedStyle(element).backgroundColor);
  const light = await paper();
  await app.press("Switch between light and dark");
  await page.reload();
  expect(await paper()).not.toBe(light);
});

test("a phone gets tabs", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await expect(app.region("Binary")).toBeHidden();
  for (const name of ["Selected instructions", "Schedule", "Binary", ...TOOLS, "Editor"]) {
    await app.tab(name);
    expect((await app.region(name).boundingBox()).width).toBe(390);
  }
  await expectAccessible(page, "phone");
});
