import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Buffer, Element, Finding, RunResult } from "../../protocol.ts";
import { useAnswer, useStore } from "../../store/hooks.ts";
import { Note, plainChoices, Scroller, Segments, Select, VERDICT_TONES } from "../../ui/controls.tsx";
import { Terms } from "../../ui/Terms.tsx";
import { useViewport, VirtualList } from "../../ui/VirtualList.tsx";
import { ROW_HEIGHT, RowLink } from "../parts.tsx";
import { Profile } from "./Profile.tsx";
import { useStepping } from "./Stepper.tsx";

const MAX_FINDINGS = 20;
const MAX_LISTED = 16;

const listed = (noun: string, numbers: number[]) =>
  numbers.length > 0 &&
  ` ${noun} ${numbers.slice(0, MAX_LISTED).join(", ")}${numbers.length > MAX_LISTED ? "…" : "."}`;

export function FindingItem({ finding: { kind, message, rows, threads, lanes } }: { finding: Finding }) {
  return (
    <li>
      <span class="badge">{kind}</span> <Terms>{message}</Terms>
      <span class="hint">
        {listed("Threads", threads)}
        {listed("Lanes", lanes)}
      </span>{" "}
      {rows.slice(0, MAX_LISTED).map((row) => (
        <RowLink row={row} />
      ))}
    </li>
  );
}

function Picture({ buffer, reference, caption }: { buffer: number; reference: boolean; caption: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { value, error } = useAnswer("picture", { buffer, reference });
  useLayoutEffect(() => {
    if (!value?.rgba.length) return;
    const pixels = new ImageData(new Uint8ClampedArray(value.rgba), value.width, value.height);
    canvas.current?.getContext("2d")?.putImageData(pixels, 0, 0);
  }, [value]);
  return (
    <figure>
      <canvas
        ref={canvas}
        role="img"
        aria-label={`Picture: ${caption}`}
        width={value?.width}
        height={value?.height}
      />
      <figcaption class="hint">{error ?? caption}</figcaption>
    </figure>
  );
}

function Elements({
  buffer,
  index,
  reference,
  children,
}: {
  buffer: Buffer;
  index: number;
  reference: string | null;
  children: ComponentChildren;
}) {
  const { session } = useStore();
  const { follow } = useStepping();
  const viewport = useViewport(ROW_HEIGHT);
  const [element, setElement] = useState(buffer.firstDifference);
  const selected = useMemo(() => (element === null ? [] : [element]), [element]);
  const items = useAnswer("elements", { buffer: index, ...viewport.window }).value ?? [];
  const trace = (at: number) =>
    follow(
      session.ask("trace_element", { buffer: index, element: at }),
      "No store wrote that element.",
      buffer.elementType,
    );
  return (
    <>
      <div class="pane-bar">
        {children}
        {element !== null && (
          <button type="button" onClick={() => trace(element)}>
            Trace element {element} to its store
          </button>
        )}
      </div>
      <div class="elements">
        <div class="values">
          <div class="row heading">
            <span class="gutter">index</span>
            <span class="before">before</span>
            <span>simulated</span>
            <span class="mark" />
            <span>{reference}</span>
          </div>
          <VirtualList
            label="Elements"
            viewport={viewport}
            total={buffer.elements}
            items={items}
            start={items[0]?.index ?? 0}
            active={element}
            selected={selected}
            classOf={({ differs }: Element) => (differs ? "wrong" : "")}
            onPick={setElement}
          >
            {(item) => (
              <>
                <span class="gutter">{item.index} </span>
                <code class="hint before">{item.before} </code>
                <code>{item.result} </code>
                <span class="mark fault">{item.differs && "≠ "}</span>
                <code>{item.reference}</code>
              </>
            )}
          </VirtualList>
        </div>
        {buffer.isImage && (
          <Scroller class="pictures">
            <Picture buffer={index} reference={false} caption="simulated" />
            {reference && <Picture buffer={index} reference caption={reference} />}
          </Scroller>
        )}
      </div>
    </>
  );
}

/** The verdict, the findings, and each buffer beside its reference. */
export function Results({ result, isProposal }: { result: RunResult; isProposal: boolean }) {
  const { buffers, findings } = result;
  const [index, setIndex] = useState(() => {
    const telling =
      buffers.find(({ differences }) => differences > 0) ?? buffers.find(({ written }) => written);
    return telling ? buffers.indexOf(telling) : 0;
  });
  const { runner } = useStore();
  const { go } = useStepping();
  const [buffer, showsProfile] = [buffers[index], runner.showsProfile.value];
  const choices = buffers.map(({ name, elementType, differences }, at) => ({
    value: String(at),
    label: `${name}: ${elementType}${differences > 0 ? `, ${differences} wrong` : ""}`,
  }));
  return (
    <>
      <Note
        tone={VERDICT_TONES[result.verdict]}
        actions={
          <>
            {!runner.step.value && (
              <button
                type="button"
                disabled={result.threads === 0}
                onClick={() => go({ thread: 0, step: 0 })}
              >
                Step through a thread
              </button>
            )}
            <Segments
              label="Show"
              value={showsProfile ? "Profile" : "Values"}
              choices={plainChoices(["Values", "Profile"])}
              onChange={(shown) => {
                runner.showsProfile.value = shown === "Profile";
              }}
            />
          </>
        }
      >
        {result.sentence}
        {findings.length > 0 && isProposal && " The launch is only a proposal, and may be the cause."}
      </Note>
      {result.notes.map((note) => (
        <Note tone="warning">
          Note that <Terms>{note}</Terms>.
        </Note>
      ))}
      {result.output && (
        <Scroller class="output">
          <output aria-label="Output of printf">{result.output}</output>
        </Scroller>
      )}
      {findings.length > 0 && (
        <Scroller class="findings">
          <ul aria-label="Findings">
            {findings.slice(0, MAX_FINDINGS).map((finding) => (
              <FindingItem finding={finding} />
            ))}
            {findings.length > MAX_FINDINGS && (
              <li class="hint">And {findings.length - MAX_FINDINGS} more.</li>
            )}
          </ul>
        </Scroller>
      )}
      {showsProfile && <Profile profile={result.profile} />}
      {buffer && !showsProfile && (
        <Elements key={index} buffer={buffer} index={index} reference={result.reference}>
          <Select
            label="Buffer"
            value={String(index)}
            choices={choices}
            onChange={(at) => setIndex(Number(at))}
          />
        </Elements>
      )}
    </>
  );
}
