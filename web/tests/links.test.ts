import { expect, inFreshProfile, test } from "./support/app.ts";
import { corpus } from "./support/files.ts";
import { textOf } from "./support/present.ts";

test("a link brings the same bytes, finding and selection to a fresh profile", async ({ app, browser }) => {
  await app.example("Masked lanes");
  const findings = (await app.run()).getByRole("list", { name: "Findings" });
  await findings.getByRole("button").first().click();
  await app.settle();
  const [finding, selected, bytes] = [
    await textOf(findings),
    await app.selected("Machine code").allTextContents(),
    await app.bytes(),
  ];

  const other = await inFreshProfile(browser, await app.link());
  await expect(other.region("Run").getByRole("list", { name: "Findings" })).toHaveText(finding);
  await expect(other.selected("Machine code")).toHaveText(selected);
  await other.says(/same (code|bytes)/);
  await other.says("A fix is undone");
  expect(await other.bytes()).toBe(bytes);
});

test("pinned code is compared and run", async ({ app, browser }) => {
  await app.press("Share");
  await app.root.getByRole("checkbox", { name: "Pin the code" }).check();
  const other = await inFreshProfile(browser, await app.link());
  await other.press("Compare with the pinned code");
  await expect(other.region("Compare")).toContainText(/0 differences.*other code/);
  await other.press("Run the pinned code");
  await expect(other.region("Editor")).toContainText(/kernel image/i);
  await expect(other.rows("Elements").first()).toBeVisible();
});

test("a link that cannot be opened says why, and leaves the draft alone", async ({ app }) => {
  const link = await app.link();
  await app.paste("ADD.int32 %50 %51 %52 // my draft");
  const broken = [
    [link.slice(0, -40), /cut short/],
    [`${link.slice(0, -60)}${"A".repeat(20)}${link.slice(-40)}`, /damaged/],
    [link.replace("#v1.", "#v99."), /newer/],
  ] as const;
  for (const [url, message] of broken) {
    await app.page.goto(url);
    await expect(app.root.getByRole("alert")).toContainText(message);
    await expect(app.editor).toContainText("my draft");
  }
  await app.page.goto("about:blank");
  await app.page.goto(broken[2][0]);
  await expect(app.root.getByRole("alert")).toContainText(/newer/);
  await expect(app.editor).toContainText("my draft");
});

test("a report holds the link and the finding, or offers a file that the page opens", async ({ app }) => {
  await app.example("The missing barrier");
  await app.run();
  expect(await app.copy("Share", "Copy report")).toMatch(
    /^(?=.*#v1\.)(?=.*skl)(?=.*undo=wg-barrier)(?=.*race)/s,
  );

  await app.example("large_mixer");
  expect(await app.copy("Share", "Copy report")).not.toContain("#v1.");
  const buffer = await app.download("Download report file");
  await app.example("saxpy");
  await app.chooseFile("Open", { name: "report", mimeType: "text/plain", buffer });
  await expect(app.editor).toContainText("large_mixer");
});

test("markup in names and comments stays text", async ({ app, page }) => {
  const markup = `<img/src=x/onerror=alert(1)>"'\`</gen-playground>`;
  await app.paste(
    `// ${markup}\n${corpus("saxpy").replace("saxpy", markup).replace("%41 x", `%41 ${markup}`)}`,
  );
  const run = await app.run();
  await expect(run.getByRole("textbox", { name: `Argument ${markup}` })).toBeVisible();
  await app.press("Examples");
  await expect(app.root.getByRole("dialog")).toContainText(markup);
  await expect(page.locator("img[src]")).toHaveCount(0);
  await page.keyboard.press("Escape");
  expect(await app.copy("Share", "Copy element")).not.toContain("<img");
});
