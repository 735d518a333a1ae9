import type { Instruction } from "../protocol.ts";
import { classes, range } from "../ui/format.ts";

const WORD_BITS = 32;

interface Props {
  instruction: Instruction;
  /** The name of the field to stress. */
  pointed: string | null;
  onPoint(name: string): void;
}

/** The instruction's words, highest bit first, cut into fields that have the colours of their tokens. */
export function Bits({ instruction: { bytes, unknown, fields }, pointed, onPoint }: Props) {
  const bitOf = (hex: string, index: number) =>
    (Number.parseInt(hex.substr((index >> 3) * 2, 2), 16) >> (index & 7)) & 1;
  const bit = (index: number) => (bitOf(unknown, index) ? "?" : bitOf(bytes, index));
  const stressed = fields.find(({ name }) => name === pointed);

  const cuts = (lowest: number) =>
    fields.flatMap((field) =>
      field.bits.map(([top, bottom]) => {
        const [high, low] = [Math.min(top, lowest + WORD_BITS - 1), Math.max(bottom, lowest)];
        return (
          high >= low && (
            <span
              class={classes("cut", field.role, field === stressed && "pointed")}
              style={{ gridColumn: `${lowest + WORD_BITS - high + 1} / span ${high - low + 1}` }}
              onPointerEnter={() => onPoint(field.name)}
            >
              {range(high - low + 1).map((offset) => (
                <span>{bit(high - offset)}</span>
              ))}
            </span>
          )
        );
      }),
    );

  return (
    <div class="bits">
      <div role="img" aria-label="The bits, by field. The table below lists them.">
        {range(Math.floor((bytes.length * 4) / WORD_BITS)).map((word) => (
          <div class="word">
            <span class="hint">{(word + 1) * WORD_BITS - 1}</span>
            {cuts(word * WORD_BITS)}
          </div>
        ))}
      </div>
      <p>
        {stressed ? (
          <>
            <b class={stressed.role}>{stressed.name}</b> {stressed.meaning}
          </>
        ) : (
          <span class="hint">Point at a bit for its name.</span>
        )}
      </p>
    </div>
  );
}
