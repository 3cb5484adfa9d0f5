// One mesh's arrays, copied out of Bunshin's memory.

import { BufferAttribute, type DataTexture } from "three";
import { type Bunshin, times } from "../engine/bunshin.ts";
import type { Info } from "../engine/structs.ts";
import { uvAttributes } from "./materials.ts";
import { makeTable, rowsFor, tableWidth } from "./skinning.ts";

export interface Vertices {
  attributes: Record<string, BufferAttribute>;
  index: BufferAttribute;
  table: DataTexture;
}

export type Target = Info<"model_get_morph_target">;

/** Lays each vertex's influences and morph offsets side by side. Target i takes the share `firstShare` + i. */
function fillTable(bunshin: Bunshin, mesh: Info<"model_get_mesh">, targets: Target[], firstShare: number) {
  const entries = bunshin.view(Uint16Array, mesh.entries, mesh.vertexCount * mesh.influences);
  const weights = bunshin.view(Float32Array, mesh.weights, entries.length);
  const moved = targets.map((target) => bunshin.view(Uint32Array, target.vertices, target.vertexCount));
  const offsetCounts = new Uint32Array(mesh.vertexCount);
  for (const vertices of moved) for (const vertex of vertices) ++offsetCounts[vertex];

  const most = entries.length + 2 * moved.reduce((sum, vertices) => sum + vertices.length, 0);
  const table = new Float32Array(4 * tableWidth * rowsFor(most));
  const ranges = new Float32Array(3 * mesh.vertexCount);
  let next = 0;
  for (let vertex = 0; vertex < mesh.vertexCount; ++vertex) {
    ranges[3 * vertex] = next;
    for (let at = vertex * mesh.influences; at < (vertex + 1) * mesh.influences && weights[at] !== 0; ++at, ++next) {
      table[4 * next] = entries[at];
      table[4 * next + 1] = weights[at];
    }
    ranges[3 * vertex + 1] = ranges[3 * vertex + 2] = next;
    next += 2 * offsetCounts[vertex];
  }
  for (const [index, target] of targets.entries()) {
    const positions = bunshin.view(Float32Array, target.positions, 3 * target.vertexCount);
    const normals = target.normals ? bunshin.view(Float32Array, target.normals, positions.length) : undefined;
    moved[index].forEach((vertex, i) => {
      const at = 4 * ranges[3 * vertex + 2];
      for (let axis = 0; axis < 3; ++axis) {
        table[at + axis] = positions[3 * i + axis];
        table[at + 4 + axis] = normals ? normals[3 * i + axis] : 0;
      }
      table[at + 3] = firstShare + index;
      ranges[3 * vertex + 2] += 2;
    });
  }
  return { table, ranges };
}

export function copyVertices(
  bunshin: Bunshin,
  model: number,
  index: number,
  targets: Target[],
  firstShare: number,
): Vertices {
  const mesh = bunshin.info("model_get_mesh", model, index);
  const floats = (address: number, width: number) =>
    new BufferAttribute(bunshin.view(Float32Array, address, width * mesh.vertexCount).slice(), width);
  const { table, ranges } = fillTable(bunshin, mesh, targets, firstShare);
  const uvSets = times(Math.min(mesh.uvSetCount, uvAttributes.length), (set) => [
    uvAttributes[set],
    floats(bunshin.get("model_get_uvs", model, index, set).value, 2),
  ]);
  return {
    attributes: {
      position: floats(mesh.positions, 3),
      normal: floats(mesh.normals, 3),
      tableRange: new BufferAttribute(ranges, 3),
      ...(mesh.colors ? { color: floats(mesh.colors, 4) } : {}),
      ...Object.fromEntries(uvSets),
    },
    index: new BufferAttribute(bunshin.view(Uint32Array, mesh.indices, mesh.indexCount).slice(), 1),
    table: makeTable(table, 4),
  };
}

/** How much of a target a morph's weight gives. `ramp` holds the x and y of each point. */
export function shareOf(ramp: Float32Array, weight: number): number {
  if (ramp.length < 4) return ramp.length === 0 ? weight : ramp[1];
  let to = 2;
  while (to < ramp.length - 2 && ramp[to] <= weight) to += 2;
  const run = ramp[to] - ramp[to - 2];
  return run > 0 ? ramp[to - 1] + ((ramp[to + 1] - ramp[to - 1]) * (weight - ramp[to - 2])) / run : ramp[to + 1];
}
