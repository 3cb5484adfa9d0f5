// A world with clones of one model, standing in a spiral. Whatever its real size, the model is shown as tall as a person.

import { type Bunshin, type Clone, def, times } from "./bunshin.ts";
import type { Info } from "./structs.ts";

export const shownHeight = 1.8;
const spacing = 0.95;
const goldenAngle = Math.PI * (3 - Math.sqrt(5));
/** How long a clone stays with one clip of several, on average. */
const secondsPerClip = 6;
const fade = 0.3;

export class Crowd {
  readonly bunshin: Bunshin;
  readonly model: number;
  readonly world: number;
  readonly about: Info<"model_get">;
  readonly clips: Info<"model_get_clip">[];
  readonly meshes: Info<"model_get_mesh">[];
  private readonly clones: Clone[] = [];
  private playing: number[] = [];
  private changesDue = 0;

  /** From the bytes of a .bunshin file. */
  constructor(bunshin: Bunshin, bytes: Uint8Array) {
    this.bunshin = bunshin;
    this.model = bunshin.readModel(bytes);
    this.world = bunshin.get("world_create", null).value;
    this.about = bunshin.info("model_get", this.model);
    this.clips = times(this.about.clipCount, (clip) => bunshin.info("model_get_clip", this.model, clip));
    this.meshes = times(this.about.meshCount, (mesh) => bunshin.info("model_get_mesh", this.model, mesh));
  }

  get count(): number {
    return this.clones.length;
  }

  get triangles(): number {
    return this.meshes.reduce((sum, mesh) => sum + mesh.indexCount / 3, 0);
  }

  /** How far the outermost clone stands from the first. */
  get radius(): number {
    return spacing * Math.sqrt(Math.max(this.count - 1, 0));
  }

  resize(count: number): void {
    for (const clone of this.clones.splice(count).reverse()) this.bunshin.call("clone_destroy", this.world, clone);
    while (this.count < count) {
      const clone = def("clone", {
        model: this.model,
        transform: this.placeOf(this.count),
        ...this.choose(this.count),
      });
      this.clones.push(this.bunshin.get("clone_spawn", this.world, clone).words.slice(0, 2));
    }
  }

  /** With several clips, each clone moves from one to another at random. */
  play(clips: number[], atOnce: boolean): void {
    this.playing = clips;
    for (const index of this.clones.keys()) this.change(index, atOnce ? 0 : fade);
  }

  /** Gives clones that are due another clip. */
  stir(seconds: number): void {
    if (this.playing.length < 2) return;
    this.changesDue += (this.count * seconds) / secondsPerClip;
    for (; this.changesDue >= 1; --this.changesDue) this.change(Math.floor(Math.random() * this.count), fade);
  }

  /** All of Bunshin's work in a frame. `palettes` is an address with room for a stride of matrices for each clone. */
  advance(seconds: number, palettes: number): void {
    this.bunshin.call("world_step", this.world, seconds);
    const pose = def("pose", {
      into: palettes,
      intoCount: this.count * this.about.paletteStride,
      bounds: Number(this.count === 1),
    });
    this.bunshin.call("world_pose", this.world, pose);
  }

  /** Where its motion has taken a lone clone, on the ground. */
  leader(): { x: number; z: number } {
    const box = new Float32Array(this.bunshin.get("clone_get_bounds", this.world, this.clones[0]).words.buffer);
    return { x: (box[0] + box[3]) / 2, z: (box[2] + box[5]) / 2 };
  }

  destroy(): void {
    this.bunshin.call("world_destroy", this.world);
    this.bunshin.call("model_destroy", this.model);
  }

  private choose(index: number): { clip: number; start: number } | undefined {
    if (this.playing.length === 0) return undefined;
    const clip = this.playing[Math.floor(Math.random() * this.playing.length)];
    return { clip, start: index === 0 ? 0 : Math.random() * this.clips[clip].duration };
  }

  private change(index: number, seconds: number): void {
    const chosen = this.choose(index);
    if (!chosen) return;
    const play = def("play", { fade: seconds, start: chosen.start, hasStart: 1 });
    this.bunshin.call("clone_play", this.world, this.clones[index], chosen.clip, play);
  }

  /** Position, rotation and scale. */
  private placeOf(index: number): number[] {
    const [left, bottom, back, right, top, front] = this.about.bounds;
    const scale = shownHeight / (Math.max(top - bottom, 0.75 * (right - left), 0.75 * (front - back)) || 1);
    const distance = spacing * Math.sqrt(index);
    const turn = index === 0 ? 0 : Math.random() - 0.5;
    return [
      distance * Math.sin(index * goldenAngle) - (scale * (left + right)) / 2,
      -scale * bottom,
      distance * Math.cos(index * goldenAngle) - (scale * (back + front)) / 2,
      ...[0, Math.sin(turn / 2), 0, Math.cos(turn / 2)],
      ...[scale, scale, scale],
    ];
  }
}
