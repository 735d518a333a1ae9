/** Saves `content` as a file on the user's machine. */
export function download(name: string, content: string | Uint8Array<ArrayBuffer>) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
