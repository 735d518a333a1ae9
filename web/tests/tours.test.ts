import { expect, test } from "./support/app.ts";
import { present } from "./support/present.ts";

/** Each tour, with the finding that it has before the fix, or else the code that only the fix brings. */
const TOURS = [
  { title: "The missing barrier", finding: "race" },
  { title: "Masked lanes", finding: "undefined" },
  { title: "Byte gather", gains: /byte/i },
  { title: "Gateway messages", gains: /wait.*n0\.2/ },
  { title: "Strided regions", finding: "dependency" },
];

test("the tours come first in the gallery", async ({ app }) => {
  await app.press("Examples");
  await expect(app.root.getByRole("dialog").getByRole("list").first().getByRole("button")).toContainText(
    TOURS.map(({ title }) => title),
  );
});

for (const { title, finding, gains } of TOURS) {
  test(`tour: ${title}`, async ({ app }) => {
    await app.example(title);
    const side = (name: string) =>
      app.region("Tour").getByRole("radio", { name: new RegExp(`^${name}`, "i") });
    const card = (name: string) => side(name).locator("xpath=ancestor::label");
    const assembly = () => app.copy("Export", "Copy the assembly");
    await expect(card("before")).toHaveClass(finding ? /error/ : /good/);
    await expect(card("after")).toHaveClass(/good/);

    if (finding) {
      await expect(card("before")).toContainText(finding);
      if (finding === "dependency")
        await expect(app.region("Schedule").getByText("✕ lost").first()).toBeVisible();
      await app.press("See the run");
      await expect(app.selected("Elements")).toContainText("≠");
      await app.root.getByRole("list", { name: "Findings" }).getByRole("button").first().click();
      await expect(app.selected("Machine code").first()).toBeVisible();
    } else {
      expect(await assembly()).not.toMatch(present(gains));
    }

    await side("after").check();
    await expect(app.region("Schedule").getByText("✕ lost")).toHaveCount(0);
    if (gains) expect(await assembly()).toMatch(gains);
    await app.press("See both sides");
    await app.press("Next difference");
    await expect(app.selected("Aligned instructions")).toContainText(/[≠+−↕]/);
    await expect(app.rows("Machine code").filter({ hasText: "≠" }).first()).toBeAttached();
  });
}
