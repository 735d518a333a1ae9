import { readdirSync } from "node:fs";
import { test } from "./support/app.ts";
import { corpus, fromRoot } from "./support/files.ts";

const EDITS = 5;
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const report = (what, ms, goal) =>
  console.log(`${what.padEnd(58)} ${ms.toFixed(0).padStart(6)} ms   (goal: under ${goal})`);

/** Milliseconds from a key that edits the text to the frame after the last answer was drawn. */
async function editToPaint(app) {
  const timing = await app.root.locator(".playground").evaluateHandle((playground) => ({
    done: new Promise((resolve) => {
      const painted = () => new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
      const measure = async ({ timeStamp }) => {
        do await painted();
        while (playground.dataset.idle !== "true");
        resolve(performance.now() - timeStamp);
      };
      addEventListener("keydown", measure, { once: true, capture: true });
    }),
  }));
  await app.page.keyboard.press("Enter");
  return timing.evaluate(({ done }) => done);
}

async function timeKernel(app, name) {
  await app.paste(corpus(name));
  // A new first line renumbers the source of every row, so that each view has to be drawn again.
  await app.editor.press("ControlOrMeta+Home");
  const times = [];
  for (let edit = 0; edit < EDITS; edit++) times.push(await editToPaint(app));
  return median(times);
}

test("from an edit to painted views", async ({ app, page }) => {
  test.setTimeout(900_000);
  const times = new Map();
  for (const name of readdirSync(fromRoot("tests/corpus")).filter((name) => !name.includes("."))) {
    times.set(name, await timeKernel(app, name));
  }
  report(`Edit to painted views, median of ${times.size} kernels`, median([...times.values()]), 100);
  report("Edit to painted views, large_mixer", times.get("large_mixer"), 1500);

  await app.paste(corpus("large_mixer"));
  await app.tab("Timeline");
  // A timer that should fire at once waits for as long as the main thread is kept busy.
  const stalls = await page.evaluateHandle(() => {
    const stalls = { longest: 0 };
    let last = performance.now();
    setInterval(() => {
      stalls.longest = Math.max(stalls.longest, performance.now() - last);
      last = performance.now();
    });
    return stalls;
  });
  for (const view of ["Editor", "Selected instructions", "Schedule", "Binary", "Timeline"]) {
    const { x, y, width, height } = await app.region(view).boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    for (let turn = 0; turn < 40; turn++) await page.mouse.wheel(0, 600);
    await app.settle();
  }
  report(
    "Longest main-thread task while large_mixer's views scroll",
    await stalls.evaluate(({ longest }) => longest),
    100,
  );
});
