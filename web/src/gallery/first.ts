import ir, { name, text } from "../../examples/saxpy.cl?ir";
import launch from "../../examples/saxpy.launch.json?raw";
import { type Opening, plainInput, plainSource } from "../store/document.ts";

export const FIRST_EXAMPLE: Opening = {
  input: plainInput(ir),
  source: plainSource(text, name),
  launch,
};
