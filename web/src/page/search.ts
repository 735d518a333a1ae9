import MiniSearch from "minisearch";

/** The text under one heading of the manual. */
export interface Section {
  /** Its address, from the manual's folder. */
  id: string;
  page: string;
  heading: string;
  text: string;
}

const MAX_RESULTS = 8;
const EXCERPT = { before: 40, length: 130 };

function excerpt(text: string, terms: string[]) {
  const at = Math.max(0, ...terms.slice(0, 1).map((term) => text.toLowerCase().indexOf(term)));
  const start = at > EXCERPT.before ? text.indexOf(" ", at - EXCERPT.before) + 1 : 0;
  const end = start + EXCERPT.length;
  return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
}

function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, ...children: (Node | string)[]) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Fetches the manual's text. What it gives makes the list items for a query. */
export async function loadSearch() {
  const response = await fetch("search.json");
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  const index = new MiniSearch<Section>({
    fields: ["page", "heading", "text"],
    storeFields: ["page", "heading", "text"],
    searchOptions: { boost: { heading: 4, page: 2 }, prefix: true, combineWith: "AND" },
    tokenize: (text) => text.match(/\w+/g) ?? [],
  });
  index.addAll(await response.json());
  return (query: string) => {
    const items = index.search(query).slice(0, MAX_RESULTS);
    if (items.length === 0) return [element("li", "The manual has nothing on that.")];
    return items.map(({ id, page, heading, text, terms }) => {
      const title = element("b", heading === page ? page : `${page} › ${heading}`);
      const link = element("a", title, element("span", excerpt(text, terms)));
      return element("li", Object.assign(link, { href: id }));
    });
  };
}
