import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import type { AnswerOf, QueryName, RequestOf } from "../engine/messages.ts";
import { messageOf } from "../ui/format.ts";
import type { Store } from "./store.ts";

export const StoreContext = createContext<Store | null>(null);

export function useStore() {
  const store = useContext(StoreContext);
  if (!store) throw new Error("a view must lie within a playground");
  return store;
}

export interface Loading<T> {
  /** The last value, which stays until the next one comes so that nothing flickers. */
  value: T | null;
  error: string | null;
}

/** Runs `load` whenever `inputs` change, and gives up the run before. */
export function useAsync<T>(
  load: (abort: AbortSignal) => Promise<T | null> | null,
  inputs: unknown[],
): Loading<T> {
  const [state, setState] = useState<Loading<T>>({ value: null, error: null });
  useLayoutEffect(() => {
    const controller = new AbortController();
    const settle = (next: Loading<T>) => controller.signal.aborted || setState(next);
    const loading = load(controller.signal);
    loading?.then(
      (value) => settle({ value, error: null }),
      (error) => settle({ value: null, error: messageOf(error) }),
    );
    if (!loading && (state.value !== null || state.error !== null)) settle({ value: null, error: null });
    return () => controller.abort();
  }, inputs);
  return state;
}

/** The answer to a question about the code on show, asked again when the code or `also` changes. */
export function useAnswer<Name extends QueryName>(
  name: Name,
  request: RequestOf<Name> | undefined,
  also?: unknown,
) {
  const { session, compiler } = useStore();
  const code = compiler.code.value;
  return useAsync<AnswerOf<Name>>(
    (abort) => (code && request !== undefined ? session.ask(name, request, abort) : null),
    [name, JSON.stringify(request), code, also],
  );
}
