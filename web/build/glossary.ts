import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { lexer, type Tokens } from "marked";
import type { Plugin } from "vite";

const ID = "virtual:glossary";
const FILE = fileURLToPath(new URL("../../docs/glossary.md", import.meta.url));

const plain = ({ text }: Tokens.TableCell) => text.replace(/\[(.*?)\]\(.*?\)|`/g, "$1");

/** Gives the page the manual's glossary, as each term's meaning. */
export const glossary = (): Plugin => ({
  name: "glossary",
  resolveId: (id) => (id === ID ? `\0${ID}` : null),
  load(id) {
    if (id !== `\0${ID}`) return null;
    this.addWatchFile(FILE);
    const tables = lexer(readFileSync(FILE, "utf8")).filter((it): it is Tokens.Table => it.type === "table");
    const entries = tables.flatMap(({ rows }) => rows.map((cells) => cells.map(plain)));
    return `export default ${JSON.stringify(Object.fromEntries(entries))};`;
  },
});
