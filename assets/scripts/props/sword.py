"""A katana. The grip is at the origin, the blade runs along +Y and its edge faces +Z."""
import numpy as np

from kit.curves import Array, smoothstep, wave
from kit.model import Material, Model, Part
from kit.paint import Texels, inside, over, plain
from kit.surface import Profile

STEEL = Material("steel", roughness=0.3)
HILT = Material("hilt")
BRASS = (0.9, 0.7, 0.3)


def _blade() -> Array:
    rings = []
    for y, size in [(y, 1 - 0.2 * y) for y in np.linspace(0.07, 0.74, 7)] + [(0.78, 0.55), (0.8, 0)]:
        spine = -0.018 - 0.085 * (y - 0.07) ** 2
        section = ((0, 0), (-0.005, 0.012), (0, 0.04), (0.005, 0.012), (0, 0))
        rings.append([(x * size, y, spine + z * size) for x, z in section])
    return np.array(rings)


def _tempered(t: Texels) -> Array:
    from_edge = np.abs(t.u - 0.5)
    image = over(t.fill((0.72, 0.77, 0.84)), (0.5, 0.55, 0.63), smoothstep(0.32, 0.36, from_edge))
    image = over(image, 1.0, inside(from_edge - 0.16 - 0.04 * wave(t.y * 22), 0.03))
    return over(image, BRASS, inside(t.y - 0.105, 0.002))


def _braided(t: Texels) -> Array:
    diamonds = np.abs(t.y / 0.032 % 1 - 0.5) + np.abs(t.u * 2 % 1 - 0.5) * 1.3
    image = over(t.fill((0.16, 0.13, 0.18)), (0.92, 0.88, 0.8), inside(diamonds - 0.3, 0.04))
    return over(image, BRASS, inside(t.y + 0.145, 0.002))


def build_sword() -> Model:
    def oval(*sections: tuple[float, float]) -> Profile:
        return Profile([(y, 0.8 * radius, radius, -radius) for y, radius in sections])

    handle = oval((-0.17, 0), (-0.165, 0.02), (-0.06, 0.018), (0.066, 0.02)).grid(8)
    guard = oval((0.064, 0), (0.066, 0.05), (0.074, 0.05), (0.076, 0)).grid(10)
    return Model("sword", [Part(_blade(), STEEL, _tempered, faceted=True), Part(handle, HILT, _braided, detail=1.5),
                           Part(guard, HILT, plain(BRASS), faceted=True)], texture_size=128, shadow_reach=0.03)
