// Opens each page in Chromium, and saves the bytes that it shows.
import { existsSync, writeFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { build, createServer, type PreviewServer, preview, type ViteDevServer } from "vite";

const installed = process.env.PATH?.split(":").flatMap((folder) => [
  `${folder}/chromium-headless-shell`,
  `${folder}/chromium`,
]);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? installed?.find(existsSync),
  args: ["--disable-background-networking", "--disable-component-update", "--disable-sync"],
});

async function save(name: string, server: PreviewServer | ViteDevServer, path = "") {
  const page = await browser.newPage();
  page.on("pageerror", (error) => console.error(name, error));
  await page.goto(`${server.resolvedUrls?.local[0]}${path}`);
  const bytes = await page.getByRole("status").innerText();
  writeFileSync(`${name}.bin`, Uint8Array.from(bytes.split(","), Number));
  await page.close();
  await server.close();
}

const loopback = { host: "127.0.0.1", port: 0 };
const config = { logLevel: "error", server: loopback, preview: loopback } as const;
try {
  await build(config);
  await save("vite-build", await preview(config));
  await save("vite-dev", await (await createServer(config)).listen());
  // A preview of the folder itself serves its files untouched.
  await save("script", await preview({ ...config, build: { outDir: "." } }), "script.html");
} finally {
  await browser.close();
}
