// The page's text. Whatever comes from a file is set as text, never as markup.

import type { Crowd } from "../engine/crowd.ts";
import type { Progress } from "../worker/protocol.ts";

export function element<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`index.html has no #${id}`);
  return found as T;
}

function make<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, ...children: (Node | string)[]) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function showProgress(progress: Progress | undefined): void {
  element("progress").hidden = !progress;
  document.body.setAttribute("aria-busy", String(progress !== undefined));
  element("doing").textContent = progress?.doing ?? "";
  const bar = element<HTMLProgressElement>("bar");
  if (progress?.share === undefined) bar.removeAttribute("value");
  else bar.value = progress.share;
}

export function showError(message: string | undefined): void {
  element("error").hidden = message === undefined;
  element("message").textContent = message ?? "";
}

export function showWarnings(warnings: string[]): void {
  element("warnings").hidden = warnings.length === 0;
  element("warning-count").textContent = counted(warnings.length, "warning");
  element("warning-list").replaceChildren(...warnings.map((warning) => make("li", warning)));
}

/** `chosen` and what `choose` gets are a clip's index, or undefined for the mix. */
export function showCharacter(
  name: string,
  crowd: Crowd,
  chosen: number | undefined,
  choose: (clip: number | undefined) => void,
): void {
  element("name").textContent = name;
  element("facts").textContent = [
    counted(crowd.about.jointCount, "joint"),
    counted(crowd.triangles, "triangle"),
    counted(crowd.clips.length, "clip"),
  ].join(" · ");
  const chip = (clip: number | undefined, ...label: (Node | string)[]) => {
    const input = Object.assign(make("input"), { type: "radio", name: "clip", checked: clip === chosen });
    input.addEventListener("change", () => choose(clip));
    return make("label", input, ...label);
  };
  const chips = crowd.clips.map((clip, index) =>
    chip(index, make("span", clip.name), " ", make("small", `${clip.duration.toFixed(1)} s`)),
  );
  if (chips.length > 1) chips.unshift(chip(undefined, make("span", "A mix")));
  const list = element("clips");
  list.replaceChildren(...(chips.length > 0 ? chips : [make("p", "It has no clips yet. Add a motion.")]));
  list.scrollTop = (list.querySelector(":checked")?.parentElement?.offsetTop ?? 0) - 8;
}

/** Averages over half a second, since a browser's clock is coarse. */
export class CostMeter {
  private frames = 0;
  private milliseconds = 0;
  private since = 0;

  restart(): void {
    this.frames = this.milliseconds = 0;
    this.since = performance.now();
  }

  /** For another crowd, of which the figures say nothing. */
  clear(): void {
    for (const id of ["cost", "each", "rate"]) element(id).textContent = "–";
    this.restart();
  }

  add(milliseconds: number, clones: number): void {
    ++this.frames;
    this.milliseconds += milliseconds;
    const elapsed = performance.now() - this.since;
    if (elapsed < 500) return;
    const mean = this.milliseconds / this.frames;
    element("cost").textContent = `${mean.toFixed(2)} ms`;
    element("each").textContent = `${((1000 * mean) / clones).toFixed(2)} µs`;
    element("rate").textContent = `${Math.round((1000 * this.frames) / elapsed)}`;
    this.restart();
  }
}
