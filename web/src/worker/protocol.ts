// What the page and its worker say to each other.

export interface Source {
  /** Where the importer sees it: a folder for each drop, and then its path within that drop. */
  path: string;
  content: Blob;
}

/** All that the shown character was made from. */
export interface Recipe {
  sources: Source[];
  character: string;
  /** Paths of motions: those that are retargeted, and those that are bound by joint name. */
  retargeted: string[];
  bound: string[];
}

export type Format = "glb" | "bunshin";

export type Job =
  /** Among `files`, one with meshes becomes the character and those without are motions. */
  | { kind: "open"; shown: Recipe | undefined; files: Source[]; motions: Source[] }
  | { kind: "export"; shown: Recipe; format: Format };

export interface Request {
  glue: string;
  code: WebAssembly.Module;
  job: Job;
}

export interface Outcome {
  recipe: Recipe;
  /** A .bunshin file, or what was asked for. */
  bytes: Uint8Array<ArrayBuffer>;
  warnings: string[];
}

export interface Progress {
  doing: string;
  /** From 0 to 1, where it is known. */
  share?: number;
}

export type Reply = { progress: Progress } | { outcome: Outcome } | { error: string };

export function sourceAt(drop: number, path: string, content: Blob): Source {
  return { path: `/drop-${drop}/${path}`, content };
}

/** A path or a message as the user knows it. */
export function withoutDropFolders(text: string): string {
  return text.replace(/\/drop-\d+\//g, "");
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
