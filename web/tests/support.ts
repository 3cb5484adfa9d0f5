import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Bunshin } from "../src/engine/bunshin.ts";

export const root = join(import.meta.dirname, "../..");
/** The WebAssembly build. */
export const build = resolve(root, process.env.BUNSHIN_WEB_BUILD ?? "build/web-test");

export async function startBunshin(folder = build): Promise<Bunshin> {
  const code = await WebAssembly.compile(readFileSync(join(folder, "web/bunshin.wasm")));
  return Bunshin.start(pathToFileURL(join(folder, "web/bunshin.mjs")).href, code);
}

/** What the native program prints with --json. */
export function native<T>(words: string[], environment: Record<string, string> = {}): T {
  const program = process.env.BUNSHIN_PROGRAM ?? join(root, "build/release/bunshin");
  const options = { encoding: "utf8", stdio: "pipe", env: { ...process.env, ...environment } } as const;
  return JSON.parse(execFileSync(program, [...words, "--json"], options));
}

export interface NativeInfo {
  clips: { name: string; duration: number }[];
  joints: unknown[];
}
