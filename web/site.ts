// Makes the static site in FOLDER/site from the WebAssembly build in FOLDER: node site.ts FOLDER [--serve [PORT]]

import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { context } from "esbuild";

const here = import.meta.dirname;

/** With a port, it also serves the site to this machine; 0 picks a free one. */
export async function makeSite(build: string, port?: number): Promise<{ url: string; close(): Promise<void> }> {
  const site = join(build, "site");
  rmSync(site, { recursive: true, force: true });
  cpSync(join(here, "static"), site, { recursive: true });
  for (const name of ["bunshin.mjs", "bunshin.wasm"]) cpSync(join(build, "web", name), join(site, name));
  for (const name of ["ninja", "ogre", "stilts", "toadstool"]) {
    cpSync(join(here, "../assets", `${name}.glb`), join(site, `${name}.glb`));
  }
  const bundler = await context({
    entryPoints: { main: join(here, "src/main.ts"), worker: join(here, "src/worker/worker.ts") },
    outdir: site,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
  });
  await bundler.rebuild();
  const close = () => bundler.dispose();
  if (port === undefined) return { url: site, close };
  const server = await bundler.serve({ servedir: site, host: "127.0.0.1", port });
  return { url: `http://127.0.0.1:${server.port}/`, close };
}

if (process.argv[1] === import.meta.filename) {
  const [build, serve, port = "8000"] = process.argv.slice(2);
  const site = await makeSite(build, serve ? Number(port) : undefined);
  console.log(serve ? `Open ${site.url}` : `The site is in ${site.url}`);
  if (!serve) await site.close();
}
