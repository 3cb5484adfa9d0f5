// Work that takes a while. Each job gets a worker of its own, so that it can be stopped at any point, and so that
// neither its memory nor a crash of its outlives it.

import {
  type Job,
  type Outcome,
  type Progress,
  type Reply,
  type Request,
  withoutDropFolders,
} from "../worker/protocol.ts";

export type Report = (progress: Progress) => void;

export const glue = new URL("bunshin.mjs", location.href).href;

/** One of the page's own files. */
export async function fetchOwn(name: string, doing: string, report: Report, signal?: AbortSignal): Promise<Blob> {
  report({ doing });
  const response = await fetch(name, { signal });
  if (!response.ok || !response.body) throw new Error(`${name} could not be fetched (${response.status})`);
  const total = Number(response.headers.get("content-length"));
  let done = 0;
  const meter = new TransformStream<Uint8Array>({
    transform(chunk, next) {
      done += chunk.length;
      report({ doing, share: done <= total ? done / total : undefined });
      next.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(meter)).blob();
}

export async function runJob(
  code: WebAssembly.Module,
  job: Job,
  report: Report,
  signal: AbortSignal,
): Promise<Outcome> {
  signal.throwIfAborted();
  const worker = new Worker("worker.js", { type: "module" });
  try {
    return await new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      worker.onerror = (event) => reject(new Error(event.message || "The importer could not be started."));
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if ("progress" in data) report(data.progress);
        else if ("error" in data) reject(new Error(withoutDropFolders(data.error)));
        else resolve({ ...data.outcome, warnings: data.outcome.warnings.map(withoutDropFolders) });
      };
      worker.postMessage({ glue, code, job } satisfies Request);
    });
  } finally {
    worker.terminate();
  }
}
