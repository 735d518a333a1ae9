/** Each term of docs/glossary.md, with its meaning. web/build/glossary.ts makes it. */
declare module "virtual:glossary" {
  const meanings: Record<string, string>;
  export default meanings;
}
