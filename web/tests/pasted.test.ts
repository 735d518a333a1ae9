import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "./support/app.ts";
import { corpusPath, fromRoot, peerImage } from "./support/files.ts";
import { present } from "./support/present.ts";

/** The cases made of other compilers' code are not in the repository, but may lie beside it. */
const FOLDER = present(["../shared/pasted", "tests/gen_ir/pasted"].map(fromRoot).find(existsSync));

test("what people really paste has its outcome", async ({ app }) => {
  test.slow();
  for (const name of readdirSync(FOLDER).filter((name) => !name.includes("."))) {
    await test.step(name, async () => {
      const read = (file: string) => readFileSync(`${FOLDER}/${name}/${file}`, "utf8");
      const { outcome, target, same_as: kernel, message_names: word } = JSON.parse(read("case.json"));
      await app.paste(read("input.txt"));
      await app.choose("Target", target);
      const errors = app.region("Editor").getByRole("alert");
      // The readers refuse OpenCL C, and the page then takes it to clang.
      if (name === "opencl_source")
        return expect(app.root.getByRole("tab", { name: "LLVM IR" })).toBeVisible();
      // Beignet's listings, which the shared cases take to be refused, are read.
      if (outcome === "rejected" && name !== "listing_excerpt")
        return expect(errors).toContainText(word, { ignoreCase: true });

      await expect(errors).toHaveCount(0);
      await expect(app.region("Editor").locator(".recognised")).not.toBeEmpty();
      await expect(app.rows("Dependency graph").first()).toBeVisible();
      if (outcome === "disassembles") {
        const { code } = JSON.parse(readFileSync(present(peerImage(kernel, target)), "utf8"));
        expect((await app.bytes()).replace(/\s/g, "")).toBe(code);
      } else if (outcome === "runs") {
        if (await app.picker("Kernel").isVisible()) await app.choose("Kernel", kernel);
        await app.tab("Run");
        await app.chooseFile("Open launch", corpusPath(kernel, "launch.json"));
        await app.chooseFile("Open expected results", corpusPath(kernel, "expected.json"));
        await expect(app.button("Forget expected results")).toBeVisible();
        await expect((await app.run()).locator(".note.good")).toContainText("expected");
        await app.press("Close Run");
      }
    });
  }
});

test("a guess is a warning, with the line that settles it one click away", async ({ app }) => {
  await app.paste(readFileSync(corpusPath("wg_reduce_int", "stock.gir"), "utf8"));
  const fixes = app.region("Editor").getByRole("button", { name: /^(Insert|Change to) / });
  const before = await fixes.count();
  await expect(app.editor.locator(".problem.warning").first()).toBeAttached();
  await fixes.first().click();
  await expect(fixes).toHaveCount(before - 1);
});

test("a link in the editor can be opened", async ({ app }) => {
  await app.paste(await app.link());
  await app.press("Open the link");
  await expect(app.editor).toContainText("saxpy");
});

test("a listing shows its unknown bits, and either syntax", async ({ app }) => {
  await app.paste("mul(16) g4<1>:F g2<8,8,1>:F 0.333333F { align1 WE_normal 1H };");
  const binary = app.region("Binary");
  await expect(binary.locator(".bytes")).toContainText("?");
  await expect(binary.locator(".tokens")).toContainText("r4.0<1>:f");
  await binary.getByLabel("Mesa's syntax").check();
  await expect(binary.locator(".tokens")).toContainText("g4<1>F");
  await app.rows("Machine code").first().click();
  await expect(binary.locator(".bits")).toContainText("?");
});
