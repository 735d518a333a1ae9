import type { Invocation } from "../../../pkg/src/translate.ts";
import { runClang, type Toolchain } from "./wasi.ts";

addEventListener("message", async ({ data }: MessageEvent<[Toolchain, Invocation]>) => {
  postMessage(await runClang(...data));
});
