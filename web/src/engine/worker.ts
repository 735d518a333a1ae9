import { initSync, lastPanic, Session } from "../../module/genplay.js";
import type { Summary } from "../protocol.ts";
import type { FromWorker, Question, ToWorker } from "./messages.ts";

/** After so long, a compile's own answer waits for no more of the foreseen ones. */
const FORESIGHT_MS = 30;

const sessions = new Map<number, Session>();
let hasRest = false;

function answer({ session: id, name, request }: Question): FromWorker {
  const session = sessions.get(id) ?? new Session();
  sessions.set(id, session);
  try {
    return { answer: session.query(name, request) };
  } catch (error) {
    // A refusal is a plain Error. Any other kind, such as a trap, leaves the module in an unknown state.
    if (error instanceof Error && error.name === "Error") return { refusal: error.message };
    // Each browser has its own words for a call through an empty entry of a table, and all have this one.
    if (!hasRest && error instanceof WebAssembly.RuntimeError && /null/.test(error.message))
      return { needsRest: true };
    return { crash: lastPanic() ?? String(error) };
  }
}

function answerAhead(question: Question): FromWorker {
  const [started, reply] = [performance.now(), answer(question)];
  if (!question.foreseen || !("answer" in reply) || !(reply.answer as Summary).code) return reply;
  const foreseen = [];
  for (const next of question.foreseen) {
    if (performance.now() - started > FORESIGHT_MS) break;
    const early = answer(next);
    if ("crash" in early || "needsRest" in early) return early;
    foreseen.push("answer" in early ? early.answer : undefined);
  }
  return { ...reply, foreseen };
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if ("core" in data) {
    const core = { ...initSync({ module: data.core }) };
    if (data.rest) new WebAssembly.Instance(data.rest, { core });
    hasRest = data.rest !== null;
  } else if ("close" in data) {
    sessions.get(data.close)?.free();
    sessions.delete(data.close);
  } else {
    postMessage(answerAhead(data));
  }
});
