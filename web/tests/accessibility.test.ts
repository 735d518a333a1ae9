import { readFileSync } from "node:fs";
import type { Locator } from "@playwright/test";
import type Axe from "axe-core";
import { type App, expect, test } from "./support/app.ts";
import { fromRoot } from "./support/files.ts";
import { boxOf } from "./support/present.ts";

declare const axe: typeof Axe;

const AXE = readFileSync(fromRoot("web/node_modules/axe-core/axe.min.js"), "utf8");
/** The only rules that a theme can change, and by far the slowest. */
const COLOUR_RULES = ["color-contrast", "link-in-text-block"];
const TOOLS = ["Timeline", "Registers", "Compare"];

test.beforeEach(({ app }) => app.page.evaluate(AXE));

/** Checks the whole page, but the colours only of `changed`, in both themes. */
async function expectAccessible({ page }: App, state: string, changed = page.locator("html")) {
  const check = (root: Locator, options: Axe.RunOptions) =>
    root.evaluate(async (element, options) => {
      const { violations } = await axe.run(element, { ...options, resultTypes: ["violations"] });
      return violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`);
    }, options);
  const rules = Object.fromEntries(COLOUR_RULES.map((rule) => [rule, { enabled: false }]));
  expect.soft(await check(page.locator("html"), { rules }), state).toEqual([]);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    expect.soft(await check(changed, { runOnly: COLOUR_RULES }), `${state}, ${colorScheme}`).toEqual([]);
  }
}

test("axe finds nothing in the panes, a menu or the gallery", async ({ app }) => {
  await expectAccessible(app, "first screen");
  await app.paste("ADD.int32 %50 nonsense");
  await app.press("Share");
  await expectAccessible(app, "stale");
  await app.press("Examples");
  await expectAccessible(app, "gallery", app.root.getByRole("dialog"));
});

test("axe finds nothing in a tour or a tool", async ({ app }) => {
  await app.example("Masked lanes");
  await app.rows("Machine code").nth(3).click();
  for (const tool of TOOLS) {
    await app.tab(tool);
    await expectAccessible(app, tool, app.region(tool));
  }
  await app.run();
  await app.press(/^Trace element/);
  await expectAccessible(app, "Run");
});

test("a phone gets tabs", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await expect(app.region("Binary")).toBeHidden();
  for (const name of ["Selected instructions", "Schedule", "Binary", ...TOOLS, "Run", "Editor"]) {
    await app.tab(name);
    expect((await boxOf(app.region(name))).width).toBe(390);
  }
  await expectAccessible(app, "phone");
});
