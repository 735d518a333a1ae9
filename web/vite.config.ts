import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { clang } from "./build/clang.ts";
import { glossary } from "./build/glossary.ts";
import { manual } from "./build/manual.ts";
import { contentSecurityPolicy } from "./build/policy.ts";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  base: "./",
  appType: "mpa",
  plugins: [contentSecurityPolicy(), manual(), glossary(), clang()],
  worker: { format: "es" },
  server: { host: "127.0.0.1", fs: { allow: [here("..")] } },
  build: {
    target: "es2023",
    cssTarget: "esnext",
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    rolldownOptions: {
      input: {
        page: here("index.html"),
        frame: here("embed.html"),
        embed: here("src/embed/element.tsx"),
        manual: here("src/page/manual.ts"),
      },
      // The editor's commands import Lezer, whose start-up code only a grammar needs.
      treeshake: { moduleSideEffects: [{ test: /@lezer/, sideEffects: false }] },
      // Other sites name embed.js, and the manual manual.js, so they keep their names and places.
      output: {
        entryFileNames: ({ name }) =>
          ["embed", "manual"].includes(name) ? "[name].js" : "assets/[name]-[hash].js",
      },
    },
  },
});
