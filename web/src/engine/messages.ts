import type { Queries } from "../protocol.ts";

export type QueryName = keyof Queries;
export type RequestOf<Name extends QueryName> = Queries[Name]["request"];
export type AnswerOf<Name extends QueryName> = Queries[Name]["answer"];

export interface Question {
  session: number;
  name: QueryName;
  request: unknown;
}

export type ToWorker = { module: WebAssembly.Module } | { close: number } | Question;

export type FromWorker = { answer: unknown } | { refusal: string } | { crash: string };
