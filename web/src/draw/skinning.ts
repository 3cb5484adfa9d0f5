// Teaches any three.js material to draw instances that Bunshin has posed.

import { DataTexture, FloatType, type IUniform, type Material, RedFormat, RGBAFormat } from "three";

/** Arrays reach the shader as textures of this width, which every device allows. */
export const tableWidth = 2048;

export function rowsFor(texels: number): number {
  return Math.max(1, Math.ceil(texels / tableWidth));
}

/** `values` must fill whole rows. */
export function makeTable(values: Float32Array, channels: 1 | 4): DataTexture {
  const rows = values.length / channels / tableWidth;
  const table = new DataTexture(values, tableWidth, rows, channels === 1 ? RedFormat : RGBAFormat, FloatType);
  table.needsUpdate = true;
  return table;
}

export interface SkinUniforms {
  /** Three texels a matrix, and `paletteStride` matrices a clone. */
  palettes: IUniform<DataTexture | null>;
  paletteStride: IUniform<number>;
  /** A matrix for each clone. */
  places: IUniform<DataTexture | null>;
  /** `shareCount` numbers a clone: how much of each morph target it has, and whether it shows each mesh. */
  shares: IUniform<DataTexture | null>;
  shareCount: IUniform<number>;
  /** Of one mesh. A vertex has a texel for each influence, and then two for each morph target that moves it. */
  vertexTable: IUniform<DataTexture>;
  /** The share that hides the mesh, or -1. */
  visibility: IUniform<number>;
}

const declarations = /* glsl */ `
uniform highp sampler2D palettes, places, shares, vertexTable;
uniform int paletteStride, shareCount, visibility;
attribute vec3 tableRange;  // influences from x, morph offsets from y, the end at z

vec4 texelAt(highp sampler2D table, int index) {
  return texelFetch(table, ivec2(index % ${tableWidth}, index / ${tableWidth}), 0);
}

// It holds three rows, so a point is multiplied from the left.
mat3x4 matrixAt(highp sampler2D table, int index) {
  return mat3x4(texelAt(table, 3 * index), texelAt(table, 3 * index + 1), texelAt(table, 3 * index + 2));
}

float shareAt(int index) { return texelAt(shares, gl_InstanceID * shareCount + index).x; }

void poseVertex(inout vec3 point, inout vec3 facing) {
  ivec3 range = ivec3(tableRange);
  for (int at = range.y; at < range.z; at += 2) {
    vec4 offset = texelAt(vertexTable, at);
    float share = shareAt(int(offset.w));
    point += offset.xyz * share;
    facing += texelAt(vertexTable, at + 1).xyz * share;
  }
  mat3x4 skin = mat3x4(0.0);
  for (int at = range.x; at < range.y; ++at) {
    vec4 influence = texelAt(vertexTable, at);
    skin += matrixAt(palettes, gl_InstanceID * paletteStride + int(influence.x)) * influence.y;
  }
  mat3x4 place = matrixAt(places, gl_InstanceID);
  point = vec4(vec4(point, 1.0) * skin, 1.0) * place;
  if (visibility >= 0) point *= shareAt(visibility);
  // The cofactors turn a normal correctly under any scale.
  mat3 m = mat3(skin) * mat3(place);
  facing = normalize(facing * mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])));
}

void main() {
  vec3 posedPoint = position, posedFacing = normal;
  poseVertex(posedPoint, posedFacing);
`;

export function skinned<M extends Material>(material: M, uniforms: SkinUniforms): M {
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, uniforms);
    shader.vertexShader = shader.vertexShader
      .replace("void main() {", declarations)
      .replace("#include <beginnormal_vertex>", "vec3 objectNormal = posedFacing;")
      .replace("#include <begin_vertex>", "vec3 transformed = posedPoint;");
  };
  return material;
}
