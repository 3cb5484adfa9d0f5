// The importer as WebAssembly, with no browser.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { shareOf } from "../src/draw/vertices.ts";
import { Out, times } from "../src/engine/bunshin.ts";
import { Crowd } from "../src/engine/crowd.ts";
import { Importer } from "../src/worker/importer.ts";
import { type Source, sourceAt } from "../src/worker/protocol.ts";
import { type NativeInfo, native, root, startBunshin } from "./support.ts";

const bunshin = await startBunshin();
const seeds = join(root, "tests/fuzz/seeds");
const importer = () => new Importer(bunshin, () => {});
let drops = 0;
const dropOf = (...paths: string[]): Source[] => {
  ++drops;
  return paths.map((path) => sourceAt(drops, basename(path), new Blob([readFileSync(path)])));
};

for (const format of ["anim", "bunshin", "bvh", "fbx_ascii", "fbx_binary", "gltf", "maya", "x", "xsi"]) {
  test(`reads ${format} as the native program does`, () => {
    for (const name of readdirSync(join(seeds, format))) {
      const path = join(seeds, format, name);
      bunshin.module.FS.writeFile(`/tmp/${name}`, readFileSync(path));
      const library = bunshin.get("library_create").value;
      const loaded = new Out();
      bunshin.call("library_load", library, `/tmp/${name}`, null, loaded, null);
      const about = bunshin.info("model_get", loaded.value);
      const want = native<NativeInfo>(["info", path]);
      assert.equal(about.jointCount, want.joints.length, name);
      const clips = times(about.clipCount, (clip) => bunshin.info("model_get_clip", loaded.value, clip).name);
      assert.deepEqual(
        clips,
        want.clips.map((clip) => clip.name),
        name,
      );
    }
  });
}

test("sorts one drop into a character and a motion, and poses it with SIMD", async () => {
  const files = dropOf(
    join(seeds, "bvh/humanoid.bvh"),
    join(root, "assets/toadstool.glb"),
    join(root, "assets/moth.glb"),
  );
  const { recipe, bytes, warnings } = await importer().open(undefined, files, []);
  assert.deepEqual([recipe.character, ...recipe.retargeted], [files[1].path, files[0].path]);
  assert.match(warnings[0], /^moth.glb: left out/);
  const crowd = new Crowd(bunshin, bytes);
  assert.equal(crowd.clips.length, 1);
  assert.equal(bunshin.info("world_get", crowd.world).simd, 4);
  crowd.destroy();
  assert.throws(() => bunshin.call("world_step", crowd.world, 1), /the world has been destroyed/);
});

test("binds a creature's own clips by name", async () => {
  const moth = join(root, "assets/moth.glb");
  const shown = await importer().open(undefined, dropOf(moth), []);
  const { bytes, warnings } = await importer().open(shown.recipe, [], dropOf(moth));
  assert.equal(new Crowd(bunshin, bytes).clips.length, 2);
  assert.match(warnings[0], /^Bound by joint name/);
});

test("follows a morph's ramp, also past its ends", () => {
  const ramp = Float32Array.of(0, 0, 0.5, 1, 1, 0);
  assert.deepEqual(
    [-0.5, 0.25, 0.5, 0.75, 1.5].map((weight) => shareOf(ramp, weight)),
    [-1, 0.5, 1, 0.5, -1],
  );
  assert.equal(shareOf(new Float32Array(), 0.25), 0.25);
});
