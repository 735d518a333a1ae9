import type { Input } from "../protocol.ts";
import type { Content } from "./document.ts";

/** One side of a tour's switch. */
export interface TourSide {
  label: string;
  /** Of the tour's setting. */
  value?: string;
  /** In a tour with no setting, each side has code of its own. */
  code?: Pick<Content, "input" | "source">;
}

/** A small kernel, shown before and after a fix. It is plain data, since the history keeps it. */
export interface Tour {
  /** The name of its kernel in web/examples, and of its launch where that is another. */
  example: string;
  launch?: string;
  title: string;
  about: string;
  story: string;
  target: string;
  order?: number;
  setting?: string;
  before: TourSide;
  after: TourSide;
}

export type Side = "before" | "after";

export function sideOf({ setting, before }: Tour, { settings, text }: Input): Side {
  return (setting ? settings[setting] === before.value : text === before.code?.input.text)
    ? "before"
    : "after";
}

/** What turns `input` into that of the given side. */
export function changeTo(side: Side, tour: Tour, input: Input): Partial<Input> {
  const { value = "", code } = tour[side];
  if (tour.setting) return { settings: { ...input.settings, [tour.setting]: value } };
  return sideOf(tour, input) === side ? {} : { ...code?.input };
}
