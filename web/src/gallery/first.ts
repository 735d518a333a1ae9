import saxpy from "../../../tests/corpus/saxpy/kernel.gir?raw";
import saxpyLaunch from "../../../tests/corpus/saxpy/launch.json?raw";
import { type Document, plainInput } from "../store/store.ts";

export const FIRST_EXAMPLE: Document = { input: plainInput(saxpy), launch: saxpyLaunch, sample: true };
