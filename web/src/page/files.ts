// Files that the user drops or picks.

import { type Source, sourceAt } from "../worker/protocol.ts";

let drops = 0;

/** Gives them a folder of their own. */
export function asSources(files: [path: string, content: Blob][]): Source[] {
  const drop = ++drops;
  return files.map(([path, content]) => sourceAt(drop, path, content));
}

/** Hidden files are left out: macOS puts a "._hero.fbx" beside each "hero.fbx". */
async function walk(entry: FileSystemEntry): Promise<[string, Blob][]> {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: [string, Blob][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found;
    found.push(...(await Promise.all(batch.map(walk))).flat());
  }
}

async function dropped(transfer: DataTransfer): Promise<Source[]> {
  const found = [...transfer.items].map((item): Promise<[string, Blob][]> | [string, Blob][] => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? walk(entry) : file ? [[file.name, file]] : [];
  });
  return asSources((await Promise.all(found)).flat());
}

export type Receiver = (sources: Promise<Source[]>, asMotions: boolean) => void;

/** `overlay` shows during a drag, and what lands on its `motionZone` is taken as motions. */
export function receiveDrops(overlay: HTMLElement, motionZone: HTMLElement, receive: Receiver): void {
  const onMotionZone = (event: DragEvent) => motionZone.contains(event.target as Node);
  let depth = 0;
  const listen = (
    type: "dragenter" | "dragleave" | "dragover" | "drop",
    handle: (event: DragEvent, transfer: DataTransfer) => void,
  ) =>
    window.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      handle(event, event.dataTransfer);
      overlay.hidden = depth <= 0;
    });
  listen("dragenter", () => ++depth);
  listen("dragleave", () => --depth);
  listen("dragover", (event) => motionZone.classList.toggle("aimed", onMotionZone(event)));
  listen("drop", (event, transfer) => {
    depth = 0;
    receive(dropped(transfer), onMotionZone(event));
  });
}

export function receivePicks(input: HTMLInputElement, asMotions: boolean, receive: Receiver): void {
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    input.value = ""; // so that the same file can be picked again
    if (files.length > 0) receive(Promise.resolve(asSources(files.map((file) => [file.name, file]))), asMotions);
  });
}

export function download(name: string, bytes: Uint8Array<ArrayBuffer>): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
