import { readFileSync } from "node:fs";
import {
  type Browser,
  test as base,
  expect,
  type FileChooser,
  type FrameLocator,
  type Locator,
  type Page,
} from "@playwright/test";
import { serveSite } from "./servers.ts";

export { expect };

type Name = string | RegExp;

/** Drives a playground by roles and names. `root` is a page, a frame or one embed. */
export class App<Root extends Page | FrameLocator | Locator = Page> {
  readonly page: Page;
  readonly root: Root;
  readonly playground: Locator;
  readonly editor: Locator;

  constructor(page: Page, root = page as Root) {
    this.page = page;
    this.root = root;
    this.playground = root.locator(".playground");
    this.editor = root.getByRole("textbox", { name: "Source", exact: true });
  }

  region = (name: string) => this.root.getByRole("region", { name, exact: true });
  button = (name: Name) => this.root.getByRole("button", { name, exact: typeof name === "string" });
  picker = (name: string) => this.root.getByRole("combobox", { name, exact: true });
  list = (name: string) => this.root.getByRole("listbox", { name, exact: true });
  rows = (list: string) => this.list(list).getByRole("option");
  selected = (list: string) => this.rows(list).and(this.root.locator("[aria-selected=true]"));
  line = (text: string) => this.editor.locator(".cm-line", { hasText: text }).first();
  field = (name: string) => this.root.getByRole("textbox", { name, exact: true });
  says = (text: Name) => expect(this.root.getByText(text).first()).toBeVisible();

  /** Waits until no question is pending, and the answers have been drawn. A view's new size may bring more. */
  async settle() {
    await this.playground.evaluate(async (element: HTMLElement) => {
      for (let calm = 0; calm < 2; calm = element.dataset.idle === "true" ? calm + 1 : 0) {
        await new Promise(requestAnimationFrame);
      }
    });
  }

  async open(url: string) {
    await this.page.goto(url);
    await this.settle();
    return this;
  }

  async reload() {
    await this.page.reload();
    await this.settle();
  }

  /** Replaces the editor's text as a paste does. */
  async paste(text: string) {
    await this.editor.press("ControlOrMeta+a");
    await this.editor.evaluate((editor, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
    await this.settle();
  }

  /** Types at the end of the line that holds `text`. */
  async type(text: string, typed: string) {
    await this.line(text).click();
    await this.page.keyboard.press("End");
    await this.page.keyboard.insertText(typed);
    await this.settle();
  }

  async back() {
    await this.page.goBack();
    await this.settle();
  }

  /** Presses a button, and gives the file that it saves. */
  async download(button: Name) {
    const download = this.page.waitForEvent("download");
    await this.press(button);
    return readFileSync(await (await download).path());
  }

  /** The texts of the drafts in storage, once the page has saved. */
  drafts = () =>
    this.page.evaluate(() => {
      dispatchEvent(new Event("blur"));
      const drafts = Object.entries(localStorage).filter(([key]) => key.startsWith("genplay.draft."));
      return drafts
        .map(([, json]) => JSON.parse(json))
        .map(({ source, input }) => (source ?? input).text as string);
    });

  async choose(picker: string, value: string) {
    await this.picker(picker).selectOption(value);
    await this.settle();
  }

  async press(button: Name) {
    await this.button(button).click();
    await this.settle();
  }

  async tab(name: string) {
    await this.root.getByRole("tab", { name, exact: true }).click();
    await this.settle();
  }

  /** `group` tells the examples of one name apart. */
  async example(name: string, group: Name = /^(Guided|Gen IR)/) {
    await this.press("Examples");
    const cards = this.root.getByRole("dialog").getByRole("list", { name: group });
    await cards
      .getByRole("button", { name: new RegExp(`^${name}`) })
      .first()
      .click();
    await this.settle();
  }

  async chooseFile(button: Name, file: Parameters<FileChooser["setFiles"]>[0]) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button(button).click();
    await (await chooser).setFiles(file);
  }

  /** Opens the Run view, runs, and gives the view. */
  async run() {
    if (!(await this.region("Run").isVisible())) await this.tab("Run");
    await this.press("Run");
    return this.region("Run");
  }

  /** Presses a button of a toolbar's menu, and gives what it copied. */
  async copy(menu: string, button: string) {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    if (!(await this.button(button).isVisible())) await this.press(menu);
    await this.press(button);
    const read = () => this.page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(read).not.toBe("");
    await this.page.keyboard.press("Escape");
    return read();
  }

  bytes = () => this.copy("Export", "Copy the bytes");
  link = () => this.copy("Share", "Copy link");
}

export async function inFreshProfile(browser: Browser, link: string) {
  const context = await browser.newContext();
  return new App(await context.newPage()).open(link);
}

export const test = base.extend<{ app: App; gir: App }, { site: string }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  site: [({}, use) => serveSite(use), { scope: "worker" }],

  /** Fails the test on an uncaught error, a breach of the security policy, or a request that leaves loopback. */
  page: async ({ page, browser }, use) => {
    const faults: unknown[] = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on(
      "console",
      (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()),
    );
    page.on(
      "request",
      (request) => /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) || faults.push(request.url()),
    );
    await use(page);
    // A fresh profile that the test opened would otherwise live on through all the others.
    for (const context of browser.contexts()) if (context !== page.context()) await context.close();
    expect(faults).toEqual([]);
  },

  app: async ({ page, site }, use) => use(await new App(page).open(site)),

  /** The page, with the Gen IR of saxpy. */
  gir: async ({ app }, use) => {
    await app.example("saxpy");
    await use(app);
  },
});
