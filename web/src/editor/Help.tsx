import type { Hover, Place } from "../protocol.ts";

const MOST_PLACES = 12;

function Places({ verb, places, onGo }: { verb: string; places: Place[]; onGo(place: Place): void }) {
  if (places.length === 0) return null;
  return (
    <span>
      {verb} on line{" "}
      {places.slice(0, MOST_PLACES).map((place) => (
        <button type="button" class="chip" onClick={() => onGo(place)}>
          {place.line}
        </button>
      ))}
      {places.length > MOST_PLACES && ` and ${places.length - MOST_PLACES} more`}{" "}
    </span>
  );
}

/** What an opcode does, or where a register is defined and used. */
export function Help({ hover, onGo }: { hover: Hover; onGo(place: Place): void }) {
  return (
    <p>
      <code>
        <b>{hover.title}</b>
      </code>{" "}
      {hover.help} <Places verb="Defined" places={hover.definitions} onGo={onGo} />
      <Places verb="Used" places={hover.uses} onGo={onGo} />
    </p>
  );
}
