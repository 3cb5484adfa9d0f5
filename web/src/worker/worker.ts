// Does one job, away from the page's thread.

import { Bunshin } from "../engine/bunshin.ts";
import { Importer } from "./importer.ts";
import type { Reply, Request } from "./protocol.ts";

const reply = (message: Reply, transfer: Transferable[] = []) => postMessage(message, { transfer });

self.onmessage = async ({ data: { glue, code, job } }: MessageEvent<Request>) => {
  try {
    const importer = new Importer(await Bunshin.start(glue, code), (progress) => reply({ progress }));
    const outcome = await (job.kind === "open"
      ? importer.open(job.shown, job.files, job.motions)
      : importer.export(job.shown, job.format));
    reply({ outcome }, [outcome.bytes.buffer]);
  } catch (error) {
    reply({ error: error instanceof Error ? error.message : "These files could not be read." });
  }
};
