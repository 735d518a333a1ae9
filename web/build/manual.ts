import { readdirSync, readFileSync } from "node:fs";
import { Marked, type Token, type Tokens } from "marked";
import type { Plugin } from "vite";
import type { Section } from "../src/page/search.ts";
import { irOf } from "./clang.ts";
import { POLICY } from "./policy.ts";

const DOCS = new URL("../../docs/", import.meta.url);
const STYLES = ["theme.css", "manual.css"].map((name) => new URL(`../src/styles/${name}`, import.meta.url));

/** The page that lists the others, in groups. */
const CONTENTS = "README";

const escaped = (text: string) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const addressOf = (href: string) =>
  href.replace(/^([\w-]+)\.md\b/, (_, name) => `${name === CONTENTS ? "index" : name}.html`);

const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\w\- ]/g, "")
    .replaceAll(" ", "-");

/** A fence such as ```gir demo target=hsw becomes a live demo with those attributes. */
async function demo({ text, lang = "" }: Tokens.Code) {
  const [language, marker, ...words] = lang.split(/\s+/);
  if (marker !== "demo") return null;
  const attributes = new Map(words.map((word) => [word.replace(/=.*/, ""), word.replace(/^[^=]*=?/, "")]));
  // With its IR beside it, OpenCL C is read with no download of clang.
  if (language === "c" && !attributes.has("options"))
    attributes.set("ir", await irOf(attributes.get("file") ?? "kernel.cl", text));
  const quoted = [...attributes].map(([name, value]) => `${name}="${escaped(value)}"`);
  return `<gen-playground ${quoted.join(" ")}>${escaped(text)}</gen-playground>\n`;
}

const demos = new WeakMap<Token, string | null>();

const markdown = new Marked({
  async: true,
  async walkTokens(token) {
    if (token.type === "code") demos.set(token, await demo(token as Tokens.Code));
  },
  renderer: {
    code: (token) => demos.get(token) ?? `<pre tabindex="0"><code>${escaped(token.text)}</code></pre>\n`,
    heading({ tokens, depth, text }) {
      return `<h${depth} id="${anchorOf(text)}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
    },
    link({ href, tokens }) {
      const text = this.parser.parseInline(tokens);
      // The site has none of the repository's other files.
      if (href.startsWith("../")) return text;
      return `<a href="${escaped(addressOf(href))}">${text}</a>`;
    },
    html: ({ text }) => (text.startsWith("<!--") ? "" : escaped(text)),
  },
});

const read = (file: string) => readFileSync(new URL(file, DOCS), "utf8");

/** Markdown without its marks. */
const plain = (text: string) =>
  text
    .replace(/\[(.*?)\]\(.*?\)|^```.*|^\| -.*|[`*]/gm, "$1")
    .replace(/(?<=[^|\s]) \|(?= +[^|\s])/g, " ·")
    .replace(/[\s|]+/g, " ")
    .trim();

/** The parts of a page, each from a heading to the next. */
function partsOf(file: string) {
  const parts: { heading: string; body: string }[] = [];
  for (const token of markdown.lexer(read(file))) {
    const last = parts.at(-1);
    if (token.type === "heading") parts.push({ heading: token.text, body: "" });
    else if (last && token.type !== "html") last.body += token.raw;
  }
  return parts;
}

function sectionsOf(file: string): Section[] {
  const parts = partsOf(file);
  const page = plain(parts[0]?.heading ?? file);
  return parts.map(({ heading, body }) => ({
    id: `${addressOf(file)}#${anchorOf(heading)}`,
    page,
    heading: plain(heading),
    text: plain(body),
  }));
}

function navigation(file: string) {
  const groups = partsOf(`${CONTENTS}.md`)
    .slice(1)
    .map(({ heading, body }) => {
      const links = [...body.matchAll(/^- \[(.*?)\]\((.*?)\)/gm)].map(
        ([, title = "", href = ""]) =>
          `<a href="${addressOf(href)}"${href === file ? ' aria-current="page"' : ""}>${escaped(plain(title))}</a>`,
      );
      return `<div role="group" aria-label="${escaped(heading)}"><b>${escaped(heading)}</b>${links.join("")}</div>`;
    });
  return `<nav aria-label="Manual">
<p><a href="../index.html">genplay</a> <a href="index.html">manual</a></p>
<form role="search"><input type="search" aria-label="Search the manual" placeholder="Search"><ul aria-label="Results"></ul></form>
<details open><summary>Contents</summary>${groups.join("")}</details>
</nav>`;
}

async function html(file: string) {
  const body = await markdown.parse(read(file));
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(sectionsOf(file)[0]?.page ?? file)} · genplay</title>
<link rel="icon" href="../icon.svg">
<link rel="stylesheet" href="manual.css">
<script type="module" src="../manual.js"></script>
${body.includes("<gen-playground") ? '<script type="module" src="../embed.js"></script>' : ""}
${navigation(file)}
<main>${body}</main>
</html>
`;
}

/** Builds docs/ into the site's manual/. */
export const manual = (): Plugin => ({
  name: "manual",
  async generateBundle() {
    const emit = (name: string, source: string | Uint8Array) =>
      this.emitFile({ type: "asset", fileName: `manual/${name}`, source });
    const files = readdirSync(DOCS).filter((file) => file.endsWith(".md"));
    for (const file of files) emit(addressOf(file), await html(file));
    // A page may have one heading twice, and a link leads to the first.
    const sections = new Map(
      files
        .flatMap(sectionsOf)
        .reverse()
        .map((it) => [it.id, it]),
    );
    emit("search.json", JSON.stringify([...sections.values()]));
    for (const file of readdirSync(new URL("images", DOCS)))
      emit(`images/${file}`, readFileSync(new URL(`images/${file}`, DOCS)));
    emit("manual.css", STYLES.map((file) => readFileSync(file, "utf8")).join("\n"));
  },
});
