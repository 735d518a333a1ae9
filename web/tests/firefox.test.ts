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
    // Puppeteer's handles to nodes within a shadow root go stale in Firefox, so only plain data leaves the page.
    const inspect = (selector, text = "") =>
      page.evaluate(
        (selector, text) => {
          const nodes = document
            .querySelector("main, gen-playground")
            ?.shadowRoot?.querySelectorAll(selector);
          const node = [...(nodes ?? [])].find((node) => node.textContent.includes(text));
          const box = node?.getBoundingClientRect();
          return (
            node && {
              text: node.value ?? node.textContent,
              x: box.x + box.width / 2,
              y: box.y + box.height / 2,
            }
          );
        },
        selector,
        text,
      );
    const click = async (selector, text) => {
      await expect.poll(() => inspect(selector, text)).toBeTruthy();
      await expect.poll(() => inspect("[data-idle=true]")).toBeTruthy();
      const { x, y } = await inspect(selector, text);
      await page.mouse.click(x, y);
    };
    const press = (text) => click("button", text);
    const read = async (name) => (await inspect(`[aria-label="${name}"]`))?.text ?? "";
    const textOf = (name) => expect.poll(() => read(name));

    await page.goto(site);
    await textOf("Binary").toContain("EOT");
    await click(".cm-line");
    await page.keyboard.down("Control");
    await page.keyboard.press("a");
    await page.keyboard.up("Control");
    await page.keyboard.type("XOR.int32 %50 %51 %52");
    await page.reload();
    for (const pane of ["Selected instructions", "Schedule", "Binary"]) await textOf(pane).toContain("xor");
    await click('[aria-label="Machine code"] [role=option]');
    await textOf("Instruction bits").toMatch(/opcode/i);

    await press("Examples");
    await press("Masked lanes");
    await textOf("Tour").toContain("undefined");
    await expect.poll(() => inspect(".side-card.good")).toBeTruthy();
    await press("See the run");
    await textOf("Findings").toContain("undefined");

    await press("Share");
    await textOf("Link").toContain("#v1.");
    const address = await read("Link");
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
