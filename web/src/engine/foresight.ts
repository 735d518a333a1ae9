import type { QueryName, Question } from "./messages.ts";

/** These change nothing in the worker. The panes ask theirs again of each new code. */
const OF_PANES = new Set<QueryName>(["flow", "graph", "registers", "rows", "timeline"]);
const OF_CURSOR = new Set<QueryName>(["hover", "related"]);
/** About as many as are on screen at once. */
const MOST = 8;

const keyOf = ({ name, request }: Question) => name + JSON.stringify(request);

/**
 * After an edit the views mostly ask what they asked before it. With those answers brought along
 * by the compile, they are drawn once, in the frame that shows its outcome.
 */
export class Foresight {
  readonly #expected = new Map<string, Question>();
  readonly #answers = new Map<string, unknown>();

  get questions() {
    return [...this.#expected.values()].slice(-MOST);
  }

  expect(question: Question) {
    const slot = OF_CURSOR.has(question.name) ? question.name : keyOf(question);
    this.#expected.delete(slot);
    this.#expected.set(slot, question);
  }

  /** Gives the answer to a question, if that came early. */
  take(question: Question) {
    if (OF_PANES.has(question.name)) this.expect(question);
    else if (!OF_CURSOR.has(question.name)) return undefined;
    return this.#answers.get(keyOf(question));
  }

  /** The answers hold only until the worker is asked something that may change them. */
  forgetBefore({ name }: Question) {
    if (!OF_PANES.has(name) && !OF_CURSOR.has(name)) this.#answers.clear();
  }

  learn(questions: Question[], answers: unknown[]) {
    this.#expected.clear();
    for (const [index, question] of questions.entries()) this.#answers.set(keyOf(question), answers[index]);
  }
}
