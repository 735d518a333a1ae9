import { expect, test } from "./support/app.ts";

test("on Arc, the views show what each wait is for", async ({ app }) => {
  await expect(app.picker("Target").locator('optgroup[label="Xe and Arc"]')).toContainText("A770");
  await app.choose("Target", "dg2");
  await expect(
    app
      .region("Schedule")
      .getByText(/^\$\d+\.dst$/)
      .first(),
  ).toBeVisible();

  const binary = app.region("Binary");
  await binary
    .getByRole("option", { name: /\$\d+\.dst/ })
    .last()
    .click();
  await expect(binary.locator(".awaited", { hasText: "send" })).toBeVisible();
  await expect(binary.locator(".wait", { hasText: "has written its result" })).toContainText("send");

  await app.tab("Timeline");
  await expect(app.region("Timeline")).toContainText(/in the \w+ pipe/);
});
