import puppeteer from "puppeteer-core";
import { expect, test } from "./support/app.ts";
import { findProgram } from "./support/programs.ts";
import { serve } from "./support/servers.ts";

const executablePath = findProgram("FIREFOX", "firefox-esr", "firefox");

// Playwright drives only its own build of Firefox. Puppeteer drives the one that people have.
test("the main flows pass in Firefox", async ({ site }) => {
  test.slow();
  test.skip(!executablePath, "Firefox is not installed");
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath,
    defaultViewport: { width: 1440, height: 900 },
  });
  try {
    const page = await browser.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    // `waitForSelector` watches for mutations, and sees none within a shadow root.
    const query = (selector) => page.$(`>>> ${selector}`);
    const find = async (selector) => {
      let element = null;
      await expect(async () => {
        element = await query(selector);
        expect(Boolean(element), selector).toBe(true);
      }).toPass({ timeout: 40_000 });
      return element;
    };
    const click = async (selector) => (await find(selector)).click();
    const press = (text) => click(`button::-p-text(${text})`);
    const textOf = (region) =>
      expect.poll(
        async () =>
          (await query(`[aria-label="${region}"]`))?.evaluate((element) => element.textContent) ?? "",
      );

    await page.goto(site);
    await textOf("Binary").toContain("EOT");
    await click(".cm-content");
    await page.keyboard.down("Control");
    await page.keyboard.press("a");
    await page.keyboard.up("Control");
    await page.keyboard.type("XOR.int32 %50 %51 %52");
    await (await find("select")).select("bdw");
    await page.reload();
    for (const pane of ["Selected instructions", "Schedule", "Binary"]) await textOf(pane).toContain("xor");
    await click('[aria-label="Machine code"] [role=option]');
    await textOf("Instruction bits").toMatch(/opcode/i);

    await press("Examples");
    await press("Masked lanes");
    await textOf("Tour").toContain("undefined");
    await press("See the run");
    await textOf("Findings").toContain("undefined");

    await press("Share");
    const field = await find('[aria-label="Link"]');
    const link = () => field.evaluate((input) => input.value);
    await expect.poll(link).toContain("#v1.");
    const address = await link();
    await page.goto("about:blank");
    await page.goto(address);
    await textOf("Findings").toContain("undefined");

    const embed = `<!doctype html><script type="module" src="${site}embed.js"></script><gen-playground>SHL.int32 %50 %51 %52</gen-playground>`;
    await serve(
      async () => embed,
      async (origin) => {
        await page.goto(origin);
        await textOf("Binary").toContain("shl");
      },
    );
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});
