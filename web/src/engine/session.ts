import { signal } from "@preact/signals";
import type { Summary } from "../protocol.ts";
import { Crash, type Engine, type Send } from "./engine.ts";
import { Foresight } from "./foresight.ts";
import type { AnswerOf, QueryName, Question, RequestOf } from "./messages.ts";

/** One compilation in the worker, and the questions about it. It outlives the worker. */
export class Session {
  static #count = 0;
  /** How many answers, and other things that its views need, have yet to come. */
  readonly pending = signal(0);
  /** The message of the last crash that one of its questions caused. */
  readonly crash = signal<string | null>(null);
  readonly #id = Session.#count++;
  readonly #engine: Engine;
  readonly #foresight = new Foresight();
  #generation: number;
  /** What a new worker must be asked again before it can answer as the old one did. */
  #history: { good?: Question; refused?: Question; compared?: Question } = {};

  constructor(engine: Engine) {
    this.#engine = engine;
    this.#generation = engine.generation;
  }

  /** Gives `work` a session of its own, which ends with it. */
  static async brief<T>(engine: Engine, work: (session: Session) => Promise<T>) {
    const session = new Session(engine);
    try {
      return await work(session);
    } finally {
      session.close();
    }
  }

  /** Rejects with a message for the user, with a `Crash`, or with the reason of `signal` once that aborts. */
  async ask<Name extends QueryName>(name: Name, request: RequestOf<Name>, signal?: AbortSignal) {
    const question = { session: this.#id, name, request };
    try {
      const answer = await this.awaiting(
        new Promise((succeed, fail) => {
          const early = this.#foresight.take(question);
          if (early !== undefined) return succeed(early);
          const work = (send: Send) => this.#exchange(send, question);
          this.#engine.submit({ work, succeed, fail, signal, compiles: name === "compile" });
        }),
      );
      signal?.throwIfAborted();
      return answer as AnswerOf<Name>;
    } catch (error) {
      if (error instanceof Crash && !signal?.aborted) this.crash.value = error.message;
      throw error;
    }
  }

  /** Says that this will be asked once the coming compile has ended. */
  foresee<Name extends QueryName>(name: Name, request: RequestOf<Name>) {
    this.#foresight.expect({ session: this.#id, name, request });
  }

  /** Counts `work` as pending until it ends. */
  awaiting<T>(work: Promise<T>) {
    this.pending.value = this.pending.peek() + 1;
    return work.finally(() => {
      this.pending.value = this.pending.peek() - 1;
    });
  }

  close() {
    this.#engine.close(this.#id);
  }

  async #exchange(send: Send, question: Question) {
    if (question.name !== "compile" && this.#generation !== this.#engine.generation)
      await this.#restore(send);
    // The wait lets the other effects of the same edit say what they foresee.
    const foresee = () => Promise.resolve().then(() => this.#foresight.questions);
    const foreseen = question.name === "compile" ? await foresee() : undefined;
    this.#foresight.forgetBefore(question);
    const { answer, foreseen: early } = await send({ ...question, foreseen });
    if (foreseen && early) this.#foresight.learn(foreseen, early);
    if (question.name === "compare") this.#history.compared = question;
    if (question.name === "compile" && (answer as Summary).code) {
      this.#history = { good: question };
      this.#generation = this.#engine.generation;
    } else if (question.name === "compile") {
      this.#history.refused = question;
    }
    return answer;
  }

  async #restore(send: Send) {
    const { good, refused, compared } = this.#history;
    try {
      for (const question of [good, refused, compared]) if (question) await send(question);
      this.#generation = this.#engine.generation;
    } catch (error) {
      if (error instanceof Crash) this.#history = {};
      throw error;
    }
  }
}
