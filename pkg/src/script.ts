// For a plain script tag: defines the global `genplay`, whose functions load the module on demand.
{
  const names = [
    "init",
    "compile",
    "kernels",
    "zebin",
    "run",
    "propose",
    "disassemble",
    "assemble",
    "version",
  ] as const;
  const url = new URL("index.js", (document.currentScript as HTMLScriptElement).src).href;
  const forward = (name: string) => {
    return async (...values: unknown[]) => (await import(url))[name](...values);
  };
  Object.assign(globalThis, {
    genplay: Object.fromEntries(names.map((name) => [name, forward(name)])),
  });
}
