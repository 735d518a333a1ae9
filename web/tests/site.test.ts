import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { App, expect, test } from "./support/app.ts";
import { corpus, fromRoot } from "./support/files.ts";

const WEIGHT_LIMIT = 1_250_000;

test("the first load is light, and asks only its own folder", async ({ page, site, context }) => {
  const files = new Set(
    readdirSync(fromRoot("web/dist"), { recursive: true, encoding: "utf8" }).filter((file) =>
      /genplay.*\.wasm$/.test(file),
    ),
  );
  context.on("request", (request) => files.add(request.url().replace(site, "") || "index.html"));
  await new App(page).open(site);
  expect([...files].filter((file) => file.includes("worker"))).toHaveLength(1);
  expect([...files].filter((file) => /clang-\d|toolchain|rest.*wasm/.test(file))).toEqual([]);
  const weight = [...files].reduce(
    (sum, file) => sum + gzipSync(readFileSync(fromRoot(`web/dist/${file}`))).length,
    0,
  );
  console.log(`The first load is ${weight} bytes, gzipped.`);
  expect(weight).toBeLessThan(WEIGHT_LIMIT);
});

test("the compiler's second half is fetched for a run and for no compile, and can be tried again", async ({
  app,
  page,
}) => {
  await page.route(/rest.*wasm/, (route) => route.abort());
  for (const name of ["matmul_tiled", "builtins_long", "image_zoom", "black_scholes"]) {
    for (const file of ["kernel.gir", "kernel.ll"]) {
      await app.paste(corpus(name, file));
      await app.link();
      await expect(app.region("Editor")).toContainText(name);
      await expect(app.root.getByRole("alert")).toHaveCount(0);
    }
  }
  await expect((await app.run()).getByRole("alert").last()).toContainText("could not be loaded");
  await page.unrouteAll();
  await expect(await app.run()).toContainText("agree with the interpreter");
  await expect(app.root.getByRole("alert")).toHaveCount(0);
});

test("a part of the page that cannot be fetched says so", async ({ app, page }) => {
  await page.route("**/tools-*.js", (route) => route.abort());
  await app.tab("Timeline");
  await expect(app.root.getByRole("alert")).toContainText("could not be loaded");
});

test("the theme is switched, and remembered", async ({ app, page }) => {
  const paper = () =>
    page.locator(".playground").evaluate((element) => getComputedStyle(element).backgroundColor);
  const light = await paper();
  await app.press("Switch between light and dark");
  await app.reload();
  expect(await paper()).not.toBe(light);

  await app.root.getByRole("link", { name: "Manual" }).click();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(20, 23, 28)");
  await page.getByRole("navigation").getByRole("link", { name: /tour/ }).click();
  await page.locator("gen-playground").first().scrollIntoViewIfNeeded();
  expect(await paper()).not.toBe(light);
});
