import { setTimeout } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { expect, test } from "./support/app.ts";
import { findProgram } from "./support/programs.ts";
import { serve } from "./support/servers.ts";

const executablePath = findProgram("FIREFOX", "firefox-esr", "firefox");

/**
 * Runs in the page, and describes a node once nothing is about to move it. Puppeteer's handles to
 * nodes within a shadow root go stale in Firefox, so only plain data leaves.
 */
async function lookAt(selector: string, text: string) {
  const root = document.querySelector("main, gen-playground")?.shadowRoot;
  if (!root) return null;
  for (let calm = 0; calm < 2; calm++) {
    await new Promise(requestAnimationFrame);
    if (!root.querySelector("[data-idle=true]")) return null;
  }
  const node = [...root.querySelectorAll<HTMLInputElement>(selector)].find((node) =>
    node.textContent.includes(text),
  );
  if (!node) return null;
  node.scrollIntoView({ block: "nearest" });
  const box = node.getBoundingClientRect();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  return { text: node.value ?? node.textContent, x, y, onTop: node.contains(root.elementFromPoint(x, y)) };
}

// Playwright drives only its own build of Firefox. Puppeteer drives the one that people have.
test("the main flows pass in Firefox", async ({ site }) => {
  test.skip(!executablePath, "Firefox is not installed");
  test.slow();
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath,
    defaultViewport: { width: 1440, height: 900 },
  });
  try {
    const page = await browser.newPage();
    const errors: unknown[] = [];
    page.on("pageerror", (error) => errors.push(String(error)));
    // Just after a navigation, a call may go to the page that was left, which never answers.
    const look = (selector: string, text = "") =>
      Promise.race([page.evaluate(lookAt, selector, text).catch(() => null), setTimeout(3000, null)]);
    const click = async (selector: string, text = "") => {
      await expect(async () => {
        const found = await look(selector, text);
        expect(found?.onTop, `${selector} ${text}`).toBe(true);
        if (found) await page.mouse.click(found.x, found.y);
      }).toPass({ timeout: 60_000 });
    };
    const press = (text: string) => click("button", text);
    const read = async (name: string) => (await look(`[aria-label="${name}"]`))?.text ?? "";
    const textOf = (name: string) => expect.poll(() => read(name), name);

    await page.goto(site);
    await textOf("Binary").toContain("EOT");
    // OpenCL C is compiled by clang, which this edit fetches.
    await click(".cm-line", "y[i] = sum;");
    await page.keyboard.press("End");
    await page.keyboard.type(" y[i] = sqrt(sum);");
    await expect.poll(() => read("Binary"), { timeout: 150_000 }).toContain("math.sqt");
    await click("[role=tab]", "Run");
    await click("button.primary", "Run");
    await textOf("Run").toContain("agree with the interpreter");
    await click("[role=tab]", "Run");

    await press("Examples");
    await press("byte_load");
    await click(".cm-line");
    await page.keyboard.down("Control");
    await page.keyboard.press("a");
    await page.keyboard.up("Control");
    await page.keyboard.type("XOR.int32 %50 %51 %52");
    // A reload in the middle of a slow compile would rightly hold the text back.
    await textOf("Binary").toContain("xor");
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
