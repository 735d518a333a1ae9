import type { Queries } from "../protocol.ts";

export type QueryName = keyof Queries;
export type RequestOf<Name extends QueryName> = Queries[Name]["request"];
export type AnswerOf<Name extends QueryName> = Queries[Name]["answer"];

export interface Question {
  session: number;
  name: QueryName;
  request: unknown;
  /** Of a compile: what the views will probably ask of its code. */
  foreseen?: Question[];
}

export interface Reply {
  answer: unknown;
  /** For each foreseen question, its answer, unless it was refused or time ran out. */
  foreseen?: unknown[];
}

/** The compiler comes in two halves, as xtask/src/split.rs cuts it. The second is fetched on demand. */
export interface Modules {
  core: WebAssembly.Module;
  rest: WebAssembly.Module | null;
}

export type ToWorker = Modules | { close: number } | Question;

export type FromWorker = Reply | { refusal: string } | { crash: string } | { needsRest: true };
