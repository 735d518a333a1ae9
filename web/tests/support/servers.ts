import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { fromRoot } from "./files.ts";

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};
const FOLDER = "/any/folder/";

type Use = (address: string) => Promise<void>;

/** Serves on loopback what `respond` gives for a path, for as long as `use` runs. */
export async function serve(respond: (path: string) => Promise<string | Buffer | false>, use: Use) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "", "http://host").pathname.replace(/\/$/, "/index.html");
    const body = await respond(path).catch(() => undefined);
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response
      .writeHead(body ? 200 : 404, { "Content-Type": type, "Access-Control-Allow-Origin": "*" })
      .end(body);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  try {
    await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  } finally {
    server.closeAllConnections();
    server.close();
  }
}

/** The built site, as a plain static host would serve it from some folder. */
export const serveSite = (use: Use) =>
  serve(
    async (path) => path.startsWith(FOLDER) && readFile(fromRoot(`web/dist/${path.slice(FOLDER.length)}`)),
    (origin) => use(origin + FOLDER),
  );
