"""Packs a model's parts into one texture, paints them and bakes soft shadows."""
import struct
import zlib
from typing import Optional

import numpy as np
from mathutils.bvhtree import BVHTree

from kit.curves import Array
from kit.model import Model, Part, meshes_of
from kit.paint import Texels, shade
from kit.surface import smooth_normals, triangulate

Rectangle = tuple[int, int, int, int]
MARGIN = 3
RAYS = 40
SHADOW_SAMPLES = 18


def _arc_lengths(grid: Array, axis: int) -> Array:
    steps = np.linalg.norm(np.diff(grid, axis=axis), axis=2).mean(axis=1 - axis)
    return np.concatenate([[0], np.cumsum(steps)])


def _fractions(grid: Array, axis: int) -> Array:
    lengths = _arc_lengths(grid, axis)
    return lengths / lengths[-1]


def _resample(values: Array, grid: Array, us: Array, vs: Array) -> Array:
    """Interpolates `values`, which lie on the points of `grid`."""
    return _interpolate(values, _fractions(grid, 1), _fractions(grid, 0), us, vs)


def _interpolate(values: Array, known_us: Array, known_vs: Array, us: Array, vs: Array) -> Array:
    columns = np.array([np.interp(us, known_us, basis) for basis in np.eye(len(known_us))])
    rows = np.array([np.interp(vs, known_vs, basis) for basis in np.eye(len(known_vs))])
    return np.einsum("rv,cu,rck->vuk", rows, columns, values, optimize=True)


def _shelve(sizes: list[tuple[int, int]], limit: int) -> Optional[list[Rectangle]]:
    placed = [(0, 0, 0, 0)] * len(sizes)
    skyline = np.zeros(limit, dtype=int)
    for index in sorted(range(len(sizes)), key=lambda i: -sizes[i][1]):
        width, height = sizes[index]
        if width > limit:
            return None
        floors = np.lib.stride_tricks.sliding_window_view(skyline, width).max(axis=1)
        x = int(floors.argmin())
        placed[index] = (x, int(floors[x]), width, height)
        skyline[x:x + width] = floors[x] + height
    return placed if skyline.max() <= limit else None


def _pack(parts: list[Part], size: int) -> list[Rectangle]:
    extents = np.array([[_arc_lengths(part.grid, axis)[-1] * part.detail for axis in (1, 0)] for part in parts])
    density = size / np.sqrt(extents.prod(axis=1).sum())
    while density > 1:
        sizes = [(int(width) + 2 * MARGIN + 2, int(height) + 2 * MARGIN + 2) for width, height in extents * density]
        placed = _shelve(sizes, size)
        if placed:
            return placed
        density *= 0.98
    raise ValueError(f"{len(parts)} parts do not fit a texture of {size} pixels")


def _occluder(parts: list[Part]) -> BVHTree:
    corners = np.concatenate([mesh.points[mesh.triangles] for part in parts for mesh in meshes_of(part)])
    return BVHTree.FromPolygons(corners.reshape(-1, 3).tolist(), np.arange(len(corners) * 3).reshape(-1, 3).tolist())


def _sphere_directions() -> Array:
    heights = np.linspace(-1, 1, 2 * RAYS + 1)[1::2]
    angles = np.arange(RAYS) * np.pi * (3 - np.sqrt(5))
    radii = np.sqrt(1 - heights ** 2)
    return np.stack([radii * np.cos(angles), heights, radii * np.sin(angles)], axis=1)


def _light(part: Part, occluder: BVHTree, reach: float) -> Array:
    """Ambient occlusion and a faint top light, on an even grid over the part."""
    if reach == 0:
        return np.ones((SHADOW_SAMPLES, SHADOW_SAMPLES, 1))
    grid = part.placed()
    steps = np.linspace(0, 1, SHADOW_SAMPLES)
    normals = smooth_normals(grid.reshape(-1, 3), triangulate(grid)).reshape(grid.shape)
    points, normals = (_resample(values, grid, steps, steps).reshape(-1, 3) for values in (grid, normals))
    sphere = _sphere_directions()
    light = []
    for point, normal in zip(points, normals):
        origin = (point + normal * reach * 0.04).tolist()
        blocked = sum(occluder.ray_cast(origin, ray, reach)[0] is not None for ray in (sphere + normal).tolist())
        light.append((1 - 0.42 * blocked / RAYS) * (0.95 + 0.05 * normal[1]))
    return np.array(light).reshape(SHADOW_SAMPLES, SHADOW_SAMPLES, 1)


def _paint(part: Part, width: int, height: int, light: Array) -> Array:
    """Paints at twice the size and averages down. The margin repeats the edge."""
    us, vs = (np.clip(((np.arange(2 * n) + 0.5) / 2 - MARGIN) / (n - 2 * MARGIN), 0, 1) for n in (width, height))
    u, v = np.meshgrid(us, vs)
    x, y, z = np.moveaxis(_resample(part.grid, part.grid, us, vs), 2, 0)
    steps = np.linspace(0, 1, SHADOW_SAMPLES)
    image = shade(part.paint(Texels(u, v, x, y, z)), _interpolate(light, steps, steps, us, vs)[..., 0])
    return image.reshape(height, 2, width, 2, 3).mean(axis=(1, 3))


def encode_png(image: Array) -> bytes:
    pixels = np.round(np.clip(image, 0, 1) * 255).astype(np.uint8)
    height, width = pixels.shape[:2]
    differences = np.diff(pixels, axis=0, prepend=np.zeros_like(pixels[:1]))
    rows = b"".join(b"\2" + row.tobytes() for row in differences)  # Filter 2 subtracts the row above.
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(rows, 9),
              b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)


def bake_atlas(model: Model) -> tuple[bytes, list[Array]]:
    """Returns the texture as a PNG, and each part's grid of texture coordinates."""
    size = model.texture_size
    image = np.full((size, size, 3), 0.6)
    occluder = _occluder(model.parts)
    uvs = []
    for part, (x, y, width, height) in zip(model.parts, _pack(model.parts, size)):
        image[y:y + height, x:x + width] = _paint(part, width, height, _light(part, occluder, model.shadow_reach))
        us = x + MARGIN + _fractions(part.grid, 1) * (width - 2 * MARGIN)
        vs = y + MARGIN + _fractions(part.grid, 0) * (height - 2 * MARGIN)
        uvs.append(np.stack(np.meshgrid(us, vs), axis=2) / size)
    return encode_png(image), uvs
