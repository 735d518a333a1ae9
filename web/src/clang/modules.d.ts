// The modules that web/build/clang.ts makes.

declare module "virtual:clang" {
  /** Of clang's gzipped module. */
  export const url: string;
  export const bytes: number;
}

declare module "virtual:clang/header" {
  const text: string;
  export default text;
}

declare module "*.cl?ir" {
  /** The file's name in the IR. A corpus kernel has its folder's. */
  export const name: string;
  export const text: string;
  /** For `skl`, with no options. */
  const ir: string;
  export default ir;
}
