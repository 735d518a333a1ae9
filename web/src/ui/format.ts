export const hex = (value: number, digits = 1) => value.toString(16).padStart(digits, "0");

export const grouped = new Intl.NumberFormat("en-US").format;

export const counted = (count: number, noun: string) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

export const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value));

export const range = (count: number) => Array.from({ length: count }, (_, index) => index);

export const classes = (...names: (string | false | null | undefined)[]) => names.filter(Boolean).join(" ");

const TINTS = ["green", "orange", "purple", "teal", "pink"];

/** The theme's colour that a source line, and all that comes of it, has in every view. */
export const tintColour = (line: number | null) => (line !== null && TINTS[line % TINTS.length]) || "muted";

export const tint = (line: number | null) => (line === null ? "" : `tinted ${tintColour(line)}`);

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export const percent = (share: number) => `${Math.round(100 * share)}%`;

/** For an element whose style sheet draws a bar of this share. */
export const heatStyle = (share: number) => `--heat: ${percent(share)}`;
