// The structs of bunshin/c.h that the page uses. They can only grow, so each needs its fields only as far as it uses them.

/** A number stands for that many floats. Pointers, sizes and booleans are `u32`. */
export type FieldType = "u32" | "f32" | "f64" | "u64" | "text" | "strings" | number;
export type Layout = Record<string, FieldType>;

export const defs = {
  limits: { size: "u32", fileBytes: "u32", expandedBytes: "u32" },
  load: {
    size: "u32",
    limits: "u32",
    clipFiles: "strings",
    retargetFiles: "strings",
    mirroredClips: "strings",
    clipSets: "strings",
    searchFolders: "strings",
    movableJoints: "strings",
    retargetMap: "text",
    encoding: "text",
    readSideFile: "u32",
    user: "u32",
    metresPerUnit: "f64",
    leftHanded: "u32",
    upAndFront: "u32",
    scale: "f64",
    ticksPerSecond: "f64",
    errorAtKeys: "f64",
    errorBetweenKeys: "f64",
    maxInfluences: "u32",
    compact: "u32",
    clipsOnly: "u32",
    springs: "u32",
  },
  clone: { size: "u32", model: "u32", controller: "u32", start: "f64", clip: "u32", speed: "f32", transform: 10 },
  play: { size: "u32", fade: "f64", start: "f64", hasStart: "u32" },
  track: { size: "u32", position: "f64", clip: "u32", playback: "u32", layer: "u32", weight: "f32" },
  pose: {
    size: "u32",
    clones: "u32",
    cloneCount: "u32",
    into: "u32",
    intoCount: "u32",
    fraction: "f32",
    detail: "u32",
    fullDetailDistance: "f32",
    viewer: 3,
    bounds: "u32",
  },
} as const satisfies Record<string, Layout>;

/** By the call that fills each. */
export const infos = {
  model_get: {
    fingerprint: "u64",
    key: "u32",
    name: "text",
    copyright: "text",
    extras: "text",
    jointCount: "u32",
    clipCount: "u32",
    meshCount: "u32",
    materialCount: "u32",
    morphCount: "u32",
    paletteSize: "u32",
    paletteStride: "u32",
    bounds: 6,
  },
  model_get_clip: { name: "text", extras: "text", duration: "f32", frameRate: "f32", moves: "u32" },
  model_get_mesh: {
    name: "text",
    extras: "text",
    positions: "u32",
    normals: "u32",
    tangents: "u32",
    colors: "u32",
    entries: "u32",
    weights: "u32",
    dualQuaternion: "u32",
    indices: "u32",
    parts: "u32",
    vertexCount: "u32",
    indexCount: "u32",
    partCount: "u32",
    influences: "u32",
    uvSetCount: "u32",
    morphTargetCount: "u32",
    joint: "u32",
    visible: "u32",
    keyedVisibility: "u32",
  },
  model_get_morph_target: {
    vertices: "u32",
    positions: "u32",
    normals: "u32",
    tangents: "u32",
    ramp: "u32",
    vertexCount: "u32",
    rampCount: "u32",
    morph: "u32",
  },
  model_get_material: {
    name: "text",
    extras: "text",
    diffuse: 4,
    ambient: 4,
    specular: 4,
    emissive: 4,
    shininess: "f32",
    metallic: "f32",
    roughness: "f32",
    occlusionStrength: "f32",
    normalScale: "f32",
    alphaCutoff: "f32",
    alphaMode: "u32",
    doubleSided: "u32",
    unlit: "u32",
  },
  model_get_texture: {
    name: "text",
    pixels: "u32",
    width: "u32",
    height: "u32",
    uvSet: "u32",
    wrapU: "u32",
    wrapV: "u32",
    smooth: "u32",
    uAxis: 2,
    vAxis: 2,
    offset: 2,
  },
  world_get: {
    tick: "u64",
    time: "f64",
    cloneCount: "u32",
    crowdCount: "u32",
    stateBytes: "u32",
    paletteBytes: "u32",
    simd: "u32",
  },
  world_get_crowd: {
    modelKey: "u32",
    clones: "u32",
    cloneCount: "u32",
    palettes: "u32",
    matrixCount: "u32",
    morphWeights: "u32",
    weightCount: "u32",
  },
} as const satisfies Record<string, Layout>;

type Value<Type> = Type extends "text"
  ? string
  : Type extends "strings"
    ? string[]
    : Type extends "u64"
      ? bigint
      : Type extends number
        ? number[]
        : number;

export type Fields<L> = { -readonly [Name in keyof L]: Value<L[Name]> };
export type Info<Call extends keyof typeof infos> = Fields<(typeof infos)[Call]>;

/** Where C puts each field. */
export function place(layout: Layout): { fields: [name: string, type: FieldType, offset: number][]; size: number } {
  let size = 0;
  const fields = Object.entries(layout).map(([name, type]): [string, FieldType, number] => {
    const wide = type === "f64" || type === "u64";
    const offset = wide ? Math.ceil(size / 8) * 8 : size;
    size = offset + (typeof type === "number" ? 4 * type : wide || type === "strings" ? 8 : 4);
    return [name, type, offset];
  });
  return { fields, size };
}
