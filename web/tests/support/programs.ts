import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The program that the environment variable names, or else the first of `names` on the PATH. */
export function findProgram(variable: string, ...names: string[]) {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return (
    process.env[variable] ||
    names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync)
  );
}
