import type { FunctionComponent } from "preact";
import { useAsync, useStore } from "../store/hooks.ts";
import { Note } from "../ui/controls.tsx";

/** A component whose code is fetched when it is first shown, and is no part of the first load. */
export function lazy<Props extends object>(load: () => Promise<FunctionComponent<Props>>) {
  let Loaded: FunctionComponent<Props> | undefined;
  const fetchOnce = async () => {
    Loaded = await load();
  };
  return (props: Props) => {
    const { session } = useStore();
    const { error } = useAsync(() => (Loaded ? null : session.awaiting(fetchOnce())), []);
    if (Loaded) return <Loaded {...props} />;
    return error && <Note tone="error">This part of the page could not be loaded. Reload to try again.</Note>;
  };
}
