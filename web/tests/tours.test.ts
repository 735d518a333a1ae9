import { expect, test } from "./support/app.ts";
import { present } from "./support/present.ts";

/** Each tour, with the finding that it has before the fix, or else the code that only the fix brings. */
const TOURS = [
  { title: "The missing barrier", finding: "race" },
  { title: "Masked lanes", finding: "undefined" },
  { title: "Byte gather", gains: /byte scattered/ },
  { title: "Gateway messages", gains: /wait.*n0\.2/ },
  { title: "Strided regions", finding: "dependency", label: "✕ lost" },
  { title: "The missing wait", finding: "dependency", label: "no wait" },
];

test("the gallery opens on OpenCL C, and then the tours", async ({ app }) => {
  await app.press("Examples");
  const groups = app.root.getByRole("dialog").getByRole("list");
  await expect(groups.first()).toHaveAccessibleName("OpenCL C");
  await expect(groups.nth(1).getByRole("button")).toContainText([
    ...TOURS.map(({ title }) => title),
    "A real miscompile",
  ]);
});

for (const { title, finding, gains, label } of TOURS) {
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
      if (label) await expect(app.region("Schedule").getByText(label, { exact: true }).first()).toBeVisible();
      await app.press("See the run");
      await expect(app.selected("Elements")).toContainText("≠");
      await app.root.getByRole("list", { name: "Findings" }).getByRole("button").first().click();
      await expect(app.selected("Machine code").first()).toBeVisible();
    } else {
      expect(await assembly()).not.toMatch(present(gains));
    }

    await side("after").check();
    await expect(app.region("Schedule").getByText(/^(✕ lost|no wait)$/)).toHaveCount(0);
    if (gains) expect(await assembly()).toMatch(gains);
    await app.press("See both sides");
    await app.press("Next difference");
    await expect(app.selected("Aligned instructions")).toContainText(/[≠+−↕]/);
    await expect(app.rows("Machine code").locator(".mark.changed").first()).toBeAttached();
  });
}

test("tour: IGC's wrong sum is traced to the choice of its bound", async ({ app }) => {
  await app.example("A real miscompile");
  const [tour, stepper] = [app.region("Tour"), app.region("Stepper")];
  await expect(tour.locator(".side-card")).toContainText([/Wrong result/, /the expected ones/]);
  await app.press("See the run");
  await expect(app.selected("Elements")).toHaveText(/^3 .* 9223372036854775807 ≠ -9223372036854775808/);
  await app.press(/^Trace element/);
  for (const instruction of [/sends/, /mov/, /\(f0.0\) sel/]) {
    await expect(stepper.getByRole("status")).toContainText(instruction);
    await stepper.locator("[aria-current=true]").getByRole("button").last().click();
  }
  await expect(stepper.getByRole("status")).toContainText(/\(f1.0\) sel/);

  await tour.getByRole("radio", { name: /^after/i }).check();
  await expect(app.editor).toContainText("add_sat");
  await app.press("See both sides");
  await app.press("Run both");
  await expect(app.root.getByRole("table", { name: "Both runs" })).toContainText(/right.*fails/);
});
