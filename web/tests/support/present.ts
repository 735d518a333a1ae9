import type { Locator } from "@playwright/test";

/** Fails the test where a value is missing. */
export function present<T>(value: T | null | undefined): T {
  if (value == null) throw new Error("a value that the test needs is missing");
  return value;
}

export const boxOf = async (locator: Locator) => present(await locator.boundingBox());
export const textOf = async (locator: Locator) => present(await locator.textContent());
