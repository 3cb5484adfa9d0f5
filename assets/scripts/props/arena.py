"""The fighting game's scenery. All that is tall stands beyond the camera, which keeps within 14 m of the middle."""
from random import Random

import numpy as np
from mathutils import Matrix

from kit.curves import Array, smoothstep
from kit.model import Material, Model, Part
from kit.paint import Painter, Texels, over, plain
from kit.surface import circle

SCENERY = Material("scenery")
FLAME = Material("flame", emissive=(1.0, 0.55, 0.15))
STONE, VERMILION, TILE = plain((0.56, 0.55, 0.56)), plain((0.8, 0.2, 0.11)), plain((0.15, 0.15, 0.2))
PLASTER, BARK = plain((0.9, 0.85, 0.76)), plain((0.28, 0.19, 0.16))
RING = 6.5


def _lathe(sides: int, *rings: tuple[float, float]) -> Array:
    """Turns (radius, y) pairs about the Y axis. With four sides, the faces lie along the axes."""
    angles = circle(sides) + np.pi / sides
    return np.array([[(radius * np.sin(angle), y, radius * np.cos(angle)) for angle in angles] for radius, y in rings])


def _at(degrees: float, distance: float, scale: float = 1) -> Matrix:
    """Facing the middle. 0 degrees is straight behind the fighters as a round begins."""
    turn = Matrix.Rotation(np.radians(-degrees), 4, "Y")
    return turn @ Matrix.Translation((0, 0, -distance)) @ Matrix.Scale(scale, 4)


def _solid(grid: Array, paint: Painter, place: Matrix, material: Material = SCENERY) -> Part:
    """Its colour is plain, so it gets the same few texels whatever its size."""
    size = np.ptp(grid.reshape(-1, 3), axis=0).max() * place.median_scale
    return Part(grid, material, paint, place=place, faceted=True, detail=1 / size)


def _ring() -> list[Part]:
    def band(inner: float, outer: float, height: float, paint: Painter) -> Part:
        return _solid(_lathe(48, (outer, -0.3), (outer, height), (inner, height), (inner, -0.3)), paint, Matrix())

    return [band(RING, RING + 0.3, 0.07, VERMILION), band(RING + 0.3, RING + 0.8, 0.04, STONE),
            band(2.3, 2.4, 0.006, PLASTER), band(2.5, 2.53, 0.006, PLASTER)]


def _gate(place: Matrix) -> list[Part]:
    def beam(half: float, y: float, thickness: float, curl: float) -> Array:
        square = ((-1, -1), (-1, 1), (1, 1), (1, -1), (-1, -1))
        spans = [(-1.0, 0), *((x, 1) for x in np.linspace(-1, 1, 7)), (1.0, 0)]
        return np.array([[(x * half, y + curl * x * x + up * thickness * size, side * 0.2 * size)
                          for up, side in square] for x, size in spans])

    post = _lathe(8, (0.27, 0), (0.21, 4.4))
    parts = [_solid(post + (x, 0, 0), VERMILION, place) for x in (-2, 2)]
    parts += [_solid(_lathe(8, (0.34, 0), (0.33, 0.5), (0, 0.5)) + (x, 0, 0), TILE, place) for x in (-2, 2)]
    return parts + [_solid(beam(2.7, 3.5, 0.15, 0), VERMILION, place),
                    _solid(beam(3, 4.4, 0.16, 0.25), VERMILION, place),
                    _solid(beam(3.3, 4.66, 0.11, 0.36), TILE, place)]


def _lantern(place: Matrix) -> list[Part]:
    return [_solid(_lathe(4, (0.5, 0), (0.45, 0.2), (0.2, 0.3), (0.17, 1), (0.42, 1.15), (0, 1.16)), STONE, place),
            _solid(_lathe(4, (0.27, 1.15), (0.27, 1.5)), plain((1, 0.8, 0.45)), place, FLAME),
            _solid(_lathe(4, (0, 1.5), (0.65, 1.5), (0.2, 1.75), (0, 2)), STONE, place)]


def _pagoda(place: Matrix) -> list[Part]:
    parts = []
    for floor in range(4):
        width, y = 3.4 - 0.5 * floor, 2.6 * floor
        parts.append(_solid(_lathe(4, (width, y), (width, y + 1.9)), VERMILION if floor % 2 else PLASTER, place))
        roof = _lathe(4, (0, y + 1.8), (width + 2.2, y + 1.85), (width + 0.5, y + 2.25), (width - 0.6, y + 2.9))
        parts.append(_solid(roof, TILE, place))
    return parts + [_solid(_lathe(4, (1.3, 10.7), (0.15, 11.3), (0, 14)), TILE, place)]


def _tree(place: Matrix, random: Random, blossom: bool) -> list[Part]:
    trunk = _solid(_lathe(5, (0.28, 0), (0.16, 2.6)), BARK, place)
    if not blossom:
        tiers = [(0, 1.2), (1.7, 1.2), (0.7, 2.8), (1.3, 2.8), (0.45, 4.2), (0.9, 4.2), (0, 6.2)]
        return [trunk, _solid(_lathe(6, *tiers), plain((0.12, random.uniform(0.24, 0.32), 0.2)), place)]
    puff = _lathe(6, (0, -0.7), (1.05, -0.4), (1.2, 0.2), (0.7, 0.75), (0, 0.9))
    return [trunk] + [_solid(puff + centre, plain((0.98, random.uniform(0.6, 0.76), 0.78)), place)
                      for centre in ((-1, 2.7, 0.2), (1, 2.9, -0.2), (0, 3.7, 0))]


def _mountain(place: Matrix, random: Random) -> Part:
    def snow(t: Texels) -> Array:
        return over(t.fill((0.24, 0.22, 0.42)), (0.95, 0.92, 1), smoothstep(19, 21, t.y))

    height = random.uniform(12, 27)
    grid = _lathe(7, (42, 0), (22, height * 0.35), (9, height * 0.75), (0, height))
    jitter = np.array([[[random.uniform(-2, 2) for _ in range(3)] for _ in range(7)] for _ in range(2)])
    grid[1:3] += np.concatenate([jitter, jitter[:, :1]], axis=1)
    return Part(grid, SCENERY, snow, place=place, faceted=True, detail=0.04)


def build_arena() -> Model:
    random = Random(4)
    parts = _ring()
    for degrees in range(0, 360, 90):
        parts += _gate(_at(degrees, 21))
    for degrees in range(15, 360, 30):
        parts += _lantern(_at(degrees, 14.5))
    parts += _pagoda(_at(-21, 58)) + _pagoda(_at(140, 55))
    for degrees in range(9, 360, 12):
        if 8 < degrees % 90 < 82 and degrees != 333:
            place = _at(degrees + random.uniform(-2, 2), random.uniform(25, 38), random.uniform(0.8, 1.2))
            parts += _tree(place, random, blossom=degrees % 36 != 9)
    parts += [_mountain(_at(degrees, random.uniform(130, 170)), random) for degrees in range(8, 360, 20)]
    return Model("arena", parts, texture_size=256, shadow_reach=0)
