import { readdirSync } from "node:fs";
import { type App, test } from "./support/app.ts";
import { corpus, fromRoot } from "./support/files.ts";
import { present } from "./support/present.ts";

const EDITS = 5;
const PAUSE_MS = 100;
const FRAME_MS = 1000 / 60;
const KERNELS = readdirSync(fromRoot("tests/corpus")).filter(
  (name) => !name.includes(".") && name.includes(process.env.CASE ?? ""),
);

const median = (values: number[]) => present(values.toSorted((a, b) => a - b)[values.length >> 1]);
const report = (what: string, ms: number | string, goal: number) =>
  console.log(`${what.padEnd(64)} ${String(ms).padStart(6)} ms   (goal: under ${goal})`);

/** Has the page time each Enter, from the key to the end of the first frame that holds every answer. */
const startTiming = (app: App) =>
  app.playground.evaluateHandle((playground: HTMLElement) => {
    const timing = { last: Promise.resolve(0) };
    const measure = ({ timeStamp }: Event) =>
      new Promise<number>((resolve) => {
        const frame = () => {
          if (playground.dataset.idle !== "true") return;
          observer.disconnect();
          setTimeout(() => resolve(Math.round(performance.now() - timeStamp)));
        };
        // To ask in every frame would make empty ones, each of which holds the next back.
        const observer = new MutationObserver(
          () => playground.dataset.idle === "true" && requestAnimationFrame(frame),
        );
        observer.observe(playground, { attributeFilter: ["data-idle"] });
      });
    addEventListener(
      "keydown",
      (event) => event.key === "Enter" && Object.assign(timing, { last: measure(event) }),
      true,
    );
    return timing;
  });

async function timeEdits(app: App, timing: Awaited<ReturnType<typeof startTiming>>, text: string) {
  await app.paste(text);
  // A new first line renumbers the source of every row, so that each view has to be drawn again.
  await app.page.keyboard.press("ControlOrMeta+Home");
  await app.settle();
  const times = [];
  for (let edit = 0; edit < EDITS; edit++) {
    // Keys come apart as a typist's do, and at every point between two frames.
    await app.page.waitForTimeout(PAUSE_MS + (edit * FRAME_MS) / EDITS);
    await app.page.keyboard.press("Enter");
    times.push(await timing.evaluate(({ last }) => last));
  }
  return median(times);
}

for (const [language, file, goal] of [
  ["Gen IR", "kernel.gir", 33],
  ["OpenCL C", "kernel.cl", 150],
] as const) {
  test(`from an edit of ${language} to painted views`, async ({ app }) => {
    test.setTimeout(900_000);
    const timing = await startTiming(app);
    const time = (name: string) => timeEdits(app, timing, corpus(name, file));
    const times = [];
    for (const name of KERNELS) times.push(await time(name));
    report(`Edit of ${language} to painted views, median of ${times.length} kernels`, median(times), goal);
    report(`Edit of ${language} to painted views, large_mixer`, await time("large_mixer"), 1500);
  });
}

test("scrolling a large kernel", async ({ app, page }) => {
  await app.paste(corpus("large_mixer"));
  await app.press("Show all");
  const tasks = await page.evaluateHandle(() => {
    const tasks: PerformanceEntry[] = [];
    new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });
    return tasks;
  });
  const tools: Record<string, string> = {
    Timeline: "Instructions in time",
    Registers: "Live ranges",
    Compare: "Aligned instructions",
  };
  for (const view of ["Editor", "Selected instructions", "Schedule", "Binary", ...Object.keys(tools)]) {
    if (tools[view]) await app.tab(view);
    await (tools[view] ? app.list(tools[view]) : app.region(view)).hover();
    const start = await page.evaluate(() => performance.now());
    for (let turn = 0; turn < 25; turn++) await page.mouse.wheel(0, 400);
    await app.settle();
    const longest = await tasks.evaluate(
      (tasks, start) =>
        Math.max(0, ...tasks.filter(({ startTime }) => startTime >= start).map(({ duration }) => duration)),
      start,
    );
    // The browser reports only the tasks of 50 ms and more.
    report(`Longest main-thread task, scrolling ${view}`, longest || "< 50", 100);
  }
});
