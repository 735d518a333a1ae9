import { defineConfig } from "@playwright/test";
import { findProgram } from "./tests/support/programs.ts";

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  workers: 2,
  timeout: 180_000,
  expect: { timeout: 40_000 },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 40_000,
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: {
      // The headless shell opens no window for each test, and so takes half the time.
      // With none on the machine, Playwright takes the one that `./x` had it install.
      executablePath: findProgram("CHROMIUM", "chromium-headless-shell", "chromium"),
      args: ["--disable-background-networking", "--disable-component-update", "--disable-sync"],
    },
  },
  projects: [
    { name: "tests", testMatch: "*.test.ts" },
    { name: "bench", testMatch: "*.bench.ts", workers: 1 },
  ],
});
