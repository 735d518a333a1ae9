import type { OperandRegion } from "../protocol.ts";
import { RowLink } from "./parts.tsx";

const REGISTER_BYTES = 32;
const MOST_WRITERS = 8;

/** An operand, drawn on the register bytes that it touches, with the instructions that last wrote them. */
export function Region({
  operand: { role, text, elementBytes, elements, writers, fromEntry },
}: {
  operand: OperandRegion;
}) {
  const lanesAt = new Map<number, number[]>();
  for (const [lane, byte] of elements.entries()) lanesAt.set(byte, [...(lanesAt.get(byte) ?? []), lane]);
  const registerOf = (byte: number) => Math.floor(byte / REGISTER_BYTES);
  const registers = [...new Set(elements.map(registerOf))].sort((a, b) => a - b);
  const fresh = fromEntry && role !== "destination";
  const wholeRegisters = elementBytes >= REGISTER_BYTES;

  return (
    <div class="region">
      <p>
        <code class={role}>{text}</code>
        {writers.length > 0 && <span class="hint"> last written by </span>}
        {writers.slice(0, MOST_WRITERS).map((row) => (
          <RowLink key={row} row={row} />
        ))}
        {writers.length > MOST_WRITERS && <span class="hint"> and {writers.length - MOST_WRITERS} more</span>}
        {fresh && <span class="hint">{writers.length > 0 && " or"} as the thread began</span>}
      </p>
      <div
        role="img"
        aria-label={`${text} touches ${registers.map((register) => `r${register}`).join(", ")}`}
      >
        {registers.map((register) => (
          <div class="word register">
            <span class="hint">r{register}</span>
            {[...lanesAt]
              .filter(([byte]) => registerOf(byte) === register)
              .map(([byte, lanes]) => (
                <span
                  class={`cut ${role}`}
                  style={{ gridColumn: `${(byte % REGISTER_BYTES) + 2} / span ${elementBytes}` }}
                  title={`Lane ${lanes.join(", ")}`}
                >
                  {!wholeRegisters &&
                    (lanes.length > 1 && lanes.length === elements.length ? "all" : lanes[0])}
                </span>
              ))}
          </div>
        ))}
      </div>
    </div>
  );
}
