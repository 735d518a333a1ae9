import { readdirSync, readFileSync } from "node:fs";
import { Marked } from "marked";
import type { Plugin } from "vite";
import { POLICY } from "./policy.ts";

const DOCS = new URL("../../docs/", import.meta.url);
const STYLES = ["theme.css", "manual.css"].map((name) => new URL(`../src/styles/${name}`, import.meta.url));

/** The order of reading. Any other page follows these. */
const ORDER = [
  "tour",
  "gen-ir",
  "llvm-ir",
  "machine-code",
  "targets",
  "fixes",
  "simulator",
  "links",
  "embeds",
  "command-line",
  "api",
  "formats",
  "limits",
  "architecture",
  "passes",
  "benchmarks",
];

const escaped = (text: string) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const markdown = new Marked({
  renderer: {
    // A fence such as ```gir demo target=hsw becomes a live demo with those attributes.
    code({ text, lang = "" }) {
      const [, marker, ...attributes] = lang.split(/\s+/);
      if (marker !== "demo") return `<pre tabindex="0"><code>${escaped(text)}</code></pre>\n`;
      const quoted = attributes.map((attribute) =>
        attribute.replace(/=(.*)/, (_, value) => `="${escaped(value)}"`),
      );
      return `<gen-playground ${quoted.join(" ")}>${escaped(text)}</gen-playground>\n`;
    },
    heading({ tokens, depth, text }) {
      const id = text
        .toLowerCase()
        .replace(/[^\w\- ]/g, "")
        .replaceAll(" ", "-");
      return `<h${depth} id="${id}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
    },
    link({ href, tokens }) {
      const text = this.parser.parseInline(tokens);
      // The site has none of the repository's other files.
      if (href.startsWith("../")) return text;
      return `<a href="${escaped(href.replace(/^([\w-]+)\.md\b/, "$1.html"))}">${text}</a>`;
    },
    html: ({ text }) => (text.startsWith("<!--") ? "" : escaped(text)),
  },
});

function readPages() {
  const rank = (name: string) => (ORDER.includes(name) ? ORDER.indexOf(name) : ORDER.length);
  return readdirSync(DOCS)
    .filter((file) => file.endsWith(".md"))
    .map((file) => {
      const [name, text] = [file.slice(0, -".md".length), readFileSync(new URL(file, DOCS), "utf8")];
      return { name, text, title: escaped(text.match(/^# (.*)/m)?.[1]?.replaceAll("`", "") ?? name) };
    })
    .sort((a, b) => rank(a.name) - rank(b.name));
}

type Page = ReturnType<typeof readPages>[number];

function html(page: Page, pages: Page[]) {
  const links = pages.map(
    ({ name, title }) =>
      `<a href="${name}.html"${name === page.name ? ' aria-current="page"' : ""}>${title}</a>`,
  );
  const body = markdown.parse(page.text, { async: false });
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${page.title} · genplay</title>
<link rel="icon" href="../icon.svg">
<link rel="stylesheet" href="manual.css">
<script type="module" src="../manual.js"></script>
${body.includes("<gen-playground") ? '<script type="module" src="../embed.js"></script>' : ""}
<nav aria-label="Manual"><a href="../index.html">genplay</a>${links.join("")}</nav>
<main>${body}</main>
</html>
`;
}

/** Builds docs/ into the site's manual/. */
export const manual = (): Plugin => ({
  name: "manual",
  generateBundle() {
    const emit = (name: string, source: string | Uint8Array) =>
      this.emitFile({ type: "asset", fileName: `manual/${name}`, source });
    const pages = readPages();
    for (const page of pages) emit(`${page.name}.html`, html(page, pages));
    for (const file of readdirSync(new URL("images", DOCS)))
      emit(`images/${file}`, readFileSync(new URL(`images/${file}`, DOCS)));
    emit("manual.css", STYLES.map((file) => readFileSync(file, "utf8")).join("\n"));
  },
});
