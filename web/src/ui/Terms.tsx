import MEANINGS from "virtual:glossary";
import type { ComponentChild } from "preact";

const BY_LOWER_CASE = new Map(Object.keys(MEANINGS).map((term) => [term.toLowerCase(), term]));

/** The longest term comes first, so that "execution mask" is not taken for a shorter one. */
const TERM = new RegExp(
  `(?<![\\w-])(${Object.keys(MEANINGS)
    .sort((a, b) => b.length - a.length)
    .map((term) => term.replace(/[^\w -]/g, "\\$&"))
    .join("|")})s?(?![\\w-])`,
  "gi",
);

/** The glossary's entry for a term, as a tooltip gives it. */
export function meaningOf(word: string) {
  const term = BY_LOWER_CASE.get(word.toLowerCase());
  return term && `${term}: ${MEANINGS[term]}`;
}

/** Prose, in which the first use of each term of the glossary gives its meaning on hover. */
export function Terms({ children: text }: { children: string }) {
  const parts: ComponentChild[] = [];
  const seen = new Set<string | undefined>();
  let end = 0;
  for (const { 0: words, 1: term = "", index } of text.matchAll(TERM)) {
    const meaning = meaningOf(term);
    if (seen.has(meaning)) continue;
    seen.add(meaning);
    parts.push(
      text.slice(end, index),
      <span class="term" title={meaning}>
        {words}
      </span>,
    );
    end = index + words.length;
  }
  return <>{[...parts, text.slice(end)]}</>;
}
