import { compile } from "genplay";
import source from "./kernel.gir?raw";

const { code } = await compile(source, { target: "skl" });
document.body.innerHTML = `<output>${code.join()}</output>`;
