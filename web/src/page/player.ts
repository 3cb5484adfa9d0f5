// Runs the crowd that is shown: its frames, its size and the pause.

import type { CrowdView } from "../draw/crowd_view.ts";
import { Stage } from "../draw/stage.ts";
import { CostMeter, counted, element } from "./panel.ts";

const sizes = [1, 2, 5, 10, 20, 50, 100, 200, 300, 500, 1000, 2000, 3000, 5000, 10_000];
/** A longer frame slows the motion down instead. */
const longestStep = 0.1;

export class Player {
  readonly stage = new Stage(element("view"), () => this.redraw());
  paused = matchMedia("(prefers-reduced-motion: reduce)").matches;
  private view: CrowdView | undefined;
  private readonly slider = element<HTMLInputElement>("clones");
  private readonly meter = new CostMeter();
  private lastFrame = 0;
  private frameAsked = false;

  constructor() {
    this.slider.addEventListener("input", () => this.resize(sizes[this.slider.valueAsNumber]));
    element("pause").addEventListener("click", () => this.pause(!this.paused));
    document.addEventListener("visibilitychange", () => this.meter.restart());
    this.pause(this.paused);
  }

  get count(): number {
    return this.view?.crowd.count ?? 1;
  }

  /** It takes the view over. */
  show(view: CrowdView, count: number): void {
    this.view?.dispose();
    this.view = view;
    this.slider.max = String(sizes.findLastIndex((size) => size <= view.capacity));
    this.slider.valueAsNumber = sizes.findLastIndex((size) => size <= count);
    this.resize(sizes[this.slider.valueAsNumber]);
  }

  redraw(): void {
    if (this.frameAsked) return;
    this.frameAsked = true;
    requestAnimationFrame((now) => this.frame(now));
  }

  private resize(count: number): void {
    if (!this.view) return;
    this.view.resize(count);
    const text = counted(this.view.crowd.count, "clone");
    element("count").textContent = text;
    this.slider.setAttribute("aria-valuetext", text);
    this.stage.frame(this.view.crowd.radius);
    this.meter.clear();
    this.redraw();
  }

  private pause(paused: boolean): void {
    this.paused = paused;
    element("pause").textContent = paused ? "Play" : "Pause";
    this.meter.restart();
    this.redraw();
  }

  private frame(now: number): void {
    this.frameAsked = false;
    const seconds = this.paused ? 0 : Math.min((now - this.lastFrame) / 1000, longestStep);
    this.lastFrame = now;
    if (!this.view) return;
    const milliseconds = this.view.advance(seconds);
    this.stage.draw(this.view);
    if (this.paused) return;
    this.meter.add(milliseconds, this.count);
    this.redraw();
  }
}
