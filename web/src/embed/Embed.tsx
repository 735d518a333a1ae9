import { Pickers } from "../shell/Pickers.tsx";
import { Playground } from "../shell/Playground.tsx";
import { useAsync, useStore } from "../store/hooks.ts";
import { makeLink, SITE } from "../store/sharing.ts";

function FullPageLink() {
  const store = useStore();
  const { compiler, selection, runner } = store;
  const inputs = [
    compiler.catalog.value,
    compiler.outcome.value,
    compiler.crash.value,
    selection.value,
    store.content.value,
    runner.inputs.value,
    runner.result.value,
  ];
  const { value: link, error } = useAsync(() => compiler.catalog.value && makeLink(store, false), inputs);
  if (error)
    return (
      <span class="push hint" title={error}>
        Cannot open in genplay
      </span>
    );
  return (
    <a class="push" href={link ?? SITE} target="_blank" rel="noopener">
      Open in genplay
    </a>
  );
}

export function Embed() {
  return (
    <Playground
      bar={
        <div class="toolbar">
          <Pickers />
          <FullPageLink />
        </div>
      }
    />
  );
}
