// Draws a Crowd with one instanced draw for each part of each mesh. Bunshin writes the palettes straight into the memory
// that their texture is uploaded from.

import * as THREE from "three";
import { type Bunshin, times } from "../engine/bunshin.ts";
import type { Crowd } from "../engine/crowd.ts";
import { Materials } from "./materials.ts";
import { makeTable, rowsFor, type SkinUniforms, skinned, tableWidth } from "./skinning.ts";
import { copyVertices, shareOf, type Vertices } from "./vertices.ts";

const mostClones = 10_000;
/** More could stall a GPU for long enough that the browser resets it. */
const mostTriangles = 40_000_000;
const tints = ["#2f4bd6", "#e8442e", "#f2b632", "#19a58c", "#e9e4da", "#8b46c9", "#ee7fa5", "#3aa0e8", "#32353f"];

/** A table whose floats lie in Bunshin's memory, on a cache line. */
class SharedTable {
  readonly texture: THREE.DataTexture;
  readonly address: number;
  private readonly bunshin: Bunshin;
  private readonly block: number;
  private readonly floats: number;

  constructor(bunshin: Bunshin, texels: number) {
    this.bunshin = bunshin;
    this.floats = 4 * tableWidth * rowsFor(texels);
    this.block = bunshin.allocate(4 * this.floats + 64);
    this.address = Math.ceil(this.block / 64) * 64;
    this.texture = makeTable(this.values(), 4);
  }

  values(): Float32Array {
    return this.bunshin.view(Float32Array, this.address, this.floats);
  }

  upload(): void {
    this.texture.image.data = this.values();
    this.texture.needsUpdate = true;
  }

  dispose(): void {
    this.texture.dispose();
    this.bunshin.module._free(this.block);
  }
}

type Part = THREE.Mesh<THREE.InstancedBufferGeometry, THREE.Material>;
/** A number that the shader needs for each clone. */
type Share = { morph: number; ramp: Float32Array } | { mesh: number };

export class CrowdView {
  readonly group = new THREE.Group();
  readonly crowd: Crowd;
  readonly materials: Materials;
  private readonly parts: Part[] = [];
  private readonly vertexTables: THREE.DataTexture[] = [];
  private readonly shares: Share[] = [];
  private readonly uniforms: Omit<SkinUniforms, "vertexTable" | "visibility">;
  private tables: { palettes: SharedTable; places: SharedTable; shares: THREE.DataTexture };

  /** It takes the crowd over. Each clone gets a colour of its own in the `tinted` materials. */
  constructor(crowd: Crowd, tinted: string[]) {
    this.crowd = crowd;
    this.materials = new Materials(crowd.bunshin, crowd.model);
    this.uniforms = {
      palettes: { value: null },
      paletteStride: { value: crowd.about.paletteStride },
      places: { value: null },
      shares: { value: null },
      shareCount: { value: 0 },
    };
    crowd.resize(1);
    this.tables = this.makeTables();
    crowd.advance(0, this.tables.palettes.address);
    for (const [index, mesh] of crowd.meshes.entries()) {
      if (mesh.indexCount > 0 && (mesh.visible || mesh.keyedVisibility)) this.addMesh(index, tinted);
    }
    this.uniforms.shareCount.value = this.shares.length;
    this.resize(1);
  }

  /** The largest crowd that can be drawn. */
  get capacity(): number {
    const texels = Math.max(3 * this.crowd.about.paletteStride, this.shares.length);
    const fits = Math.min(mostClones, mostTriangles / this.crowd.triangles, tableWidth ** 2 / texels);
    return Math.max(1, Math.floor(fits));
  }

  resize(count: number): void {
    this.crowd.resize(Math.min(count, this.capacity));
    this.disposeTables();
    this.tables = this.makeTables();
    for (const part of this.parts) part.geometry.instanceCount = this.crowd.count;
  }

  /** Returns the milliseconds that Bunshin took to step and pose. */
  advance(seconds: number): number {
    const { bunshin, world, count } = this.crowd;
    this.crowd.stir(seconds);
    const start = performance.now();
    this.crowd.advance(seconds, this.tables.palettes.address);
    const taken = performance.now() - start;
    if (this.shares.length > 0) this.fillShares();
    bunshin.call("world_get_crowd_matrices", world, 0, this.tables.places.address, count);
    return taken;
  }

  /** Call it just before drawing, since any call of Bunshin's may move its memory. */
  upload(): void {
    this.tables.palettes.upload();
    this.tables.places.upload();
  }

  dispose(): void {
    for (const part of this.parts) {
      part.geometry.dispose();
      part.material.dispose();
      part.customDepthMaterial?.dispose();
    }
    for (const table of this.vertexTables) table.dispose();
    this.materials.dispose();
    this.disposeTables();
    this.crowd.destroy();
  }

  private makeTables(): typeof this.tables {
    const { bunshin, count, about } = this.crowd;
    const palettes = new SharedTable(bunshin, 3 * about.paletteStride * count);
    const places = new SharedTable(bunshin, 3 * count);
    const shares = makeTable(new Float32Array(tableWidth * rowsFor(this.shares.length * count)), 1);
    this.uniforms.palettes.value = palettes.texture;
    this.uniforms.places.value = places.texture;
    this.uniforms.shares.value = shares;
    return { palettes, places, shares };
  }

  private disposeTables(): void {
    for (const table of Object.values(this.tables)) table.dispose();
  }

  private fillShares(): void {
    const { bunshin, world, count, about } = this.crowd;
    const out = this.tables.shares.image.data as Float32Array;
    const crowd = bunshin.info("world_get_crowd", world, 0);
    const weights = bunshin.view(Float32Array, crowd.morphWeights, crowd.weightCount);
    const scratch = this.tables.places.address;
    const visible = bunshin.view(Uint8Array, scratch, count);
    for (const [column, share] of this.shares.entries()) {
      if ("mesh" in share) bunshin.call("world_get_crowd_visibility", world, 0, share.mesh, scratch, count);
      for (let clone = 0; clone < count; ++clone) {
        out[clone * this.shares.length + column] =
          "mesh" in share ? visible[clone] : shareOf(share.ramp, weights[clone * about.morphCount + share.morph]);
      }
    }
    this.tables.shares.needsUpdate = true;
  }

  private addMesh(index: number, tinted: string[]): void {
    const { bunshin, model } = this.crowd;
    const mesh = this.crowd.meshes[index];
    const targets = times(mesh.morphTargetCount, (each) => bunshin.info("model_get_morph_target", model, index, each));
    const vertices = copyVertices(bunshin, model, index, targets, this.shares.length);
    this.vertexTables.push(vertices.table);
    for (const { morph, ramp, rampCount } of targets) {
      this.shares.push({ morph, ramp: bunshin.view(Float32Array, ramp, 2 * rampCount).slice() });
    }
    const visibility = mesh.keyedVisibility ? this.shares.push({ mesh: index }) - 1 : -1;
    const uniforms = { ...this.uniforms, vertexTable: { value: vertices.table }, visibility: { value: visibility } };
    const entry = bunshin.view(Uint16Array, mesh.entries, 1)[0];
    const mirrored =
      new THREE.Matrix4()
        .fromArray([...this.tables.palettes.values().subarray(12 * entry, 12 * entry + 12), 0, 0, 0, 1])
        .determinant() < 0;

    for (let each = 0; each < mesh.partCount; ++each) {
      const [first, count, slot] = bunshin.view(Uint32Array, mesh.parts + 12 * each, 3);
      const material = skinned(this.materials.make(slot, mesh.uvSetCount), uniforms);
      if (mirrored && material.side === THREE.FrontSide) material.side = THREE.BackSide;
      const geometry = makeGeometry(vertices, first, count);
      if (tinted.includes(material.name)) {
        material.color.set("white");
        geometry.setAttribute("color", makeTints(tinted.indexOf(material.name)));
      }
      material.vertexColors = geometry.hasAttribute("color");
      const part = new THREE.Mesh(geometry, material);
      part.customDepthMaterial = skinned(new THREE.MeshDepthMaterial(), uniforms);
      part.frustumCulled = false;
      part.receiveShadow = true;
      part.castShadow = material.opacity >= 0.5;
      this.parts.push(part);
      this.group.add(part);
    }
  }
}

function makeGeometry(vertices: Vertices, firstIndex: number, indexCount: number): THREE.InstancedBufferGeometry {
  const geometry = new THREE.InstancedBufferGeometry();
  for (const [name, attribute] of Object.entries(vertices.attributes)) geometry.setAttribute(name, attribute);
  geometry.setIndex(vertices.index);
  geometry.setDrawRange(firstIndex, indexCount);
  return geometry;
}

function makeTints(shift: number): THREE.InstancedBufferAttribute {
  const colors = tints.map((tint) => new THREE.Color(tint).toArray());
  const chosen = times(mostClones, (clone) => colors[clone === 0 ? shift : Math.floor(Math.random() * colors.length)]);
  return new THREE.InstancedBufferAttribute(new Float32Array(chosen.flat()), 3);
}
