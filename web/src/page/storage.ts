/** Gives `undefined` where storage is blocked or full, or holds what we did not write. */
export function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export const THEME_KEY = "genplay.theme";
