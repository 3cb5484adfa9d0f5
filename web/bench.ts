// The plain frame of docs/performance.md three ways, taking turns: native with AVX2, as WebAssembly, and in three.js.
//   node web/bench.ts MODEL.glb [CLONES]    after scripts/web --build and scripts/run

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { AnimationMixer, type Object3D, type SkinnedMesh, Texture } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { def, Out, times } from "./src/engine/bunshin.ts";
import { native, root, startBunshin } from "./tests/support.ts";

const [path, given = "10000"] = process.argv.slice(2);
const count = Number(given);
const bytes = readFileSync(path);

const bunshin = await startBunshin(join(root, "build/web"));
const loaded = new Out();
bunshin.module.FS.writeFile("/tmp/model.glb", bytes);
bunshin.call("library_load", bunshin.get("library_create").value, "/tmp/model.glb", null, loaded, null);
const model = loaded.value;
const clips = times(bunshin.info("model_get", model).clipCount, (clip) => bunshin.info("model_get_clip", model, clip));

// The crowd of apps/bench/workload.cpp, from the same random numbers.
let state = 1n;
function draw(): number {
  state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
  return Number(state >> 40n) / 2 ** 24;
}
const moving = [...clips.keys()].filter((clip) => clips[clip].moves);
const blends = times(count, () => {
  const first = Math.floor(draw() * moving.length);
  const pair = [moving[first], moving[(first + 1 + Math.floor(draw() * (moving.length - 1))) % moving.length]];
  const positions = pair.map((clip) => draw() * clips[clip].duration);
  const weight = 0.05 + 0.9 * draw();
  return pair.map((clip, track) => ({ clip, position: positions[track], weight: track === 0 ? 1 - weight : weight }));
});

const world = bunshin.get("world_create", null).value;
for (const blend of blends) {
  const id = bunshin.get("clone_spawn", world, def("clone", { model })).words.slice(0, 2);
  for (const [track, values] of blend.entries())
    bunshin.call("clone_set_track", world, id, track, def("track", values));
}
function wasmFrame(): void {
  bunshin.call("world_step", world, 1 / 60);
  bunshin.call("world_pose", world, null);
}

const loader = new GLTFLoader().register(() => ({ name: "no_images", loadTexture: async () => new Texture() }));
const gltf = await loader.parseAsync(new Uint8Array(bytes).buffer, "");
const characters = blends.map((blend) => {
  const scene: Object3D = clone(gltf.scene);
  const mixer = new AnimationMixer(scene);
  for (const { clip, position, weight } of blend) {
    Object.assign(mixer.clipAction(gltf.animations[clip]), { time: position, weight }).play();
  }
  // Meshes that share a skin need only one palette.
  const { skeleton } = scene.getObjectByProperty("isSkinnedMesh", true) as SkinnedMesh;
  return { scene, mixer, skeleton };
});
function threeFrame(): void {
  for (const { scene, mixer, skeleton } of characters) {
    mixer.update(1 / 60);
    scene.updateMatrixWorld();
    skeleton.update();
  }
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];
function nanosecondsEach(frame: () => void, frames: number): number {
  const taken = times(frames, () => {
    const start = performance.now();
    frame();
    return performance.now() - start;
  });
  return (1e6 * median(taken)) / count;
}

const rounds = times(6, () => ({
  avx2: native<{ ns_per_clone: number }>(["bench", path, "--clones", given, "--frames", "21"], { BUNSHIN_SIMD: "avx2" })
    .ns_per_clone,
  wasm: nanosecondsEach(wasmFrame, 21),
  three: nanosecondsEach(threeFrame, 3),
})).slice(1); // the first warms the JIT up
const of = (figure: (round: (typeof rounds)[0]) => number) => Number(median(rounds.map(figure)).toPrecision(3));
console.table({
  "ns a clone, native with AVX2": of((round) => round.avx2),
  "ns a clone, WebAssembly": of((round) => round.wasm),
  "ns a clone, three.js": of((round) => round.three),
  "WebAssembly's time over native": of((round) => round.wasm / round.avx2),
  "three.js's time over WebAssembly": of((round) => round.three / round.wasm),
});
