"""The boss: a lacquered mechanical moth queen with six cannon arms."""
import numpy as np

from kit.curves import Array, bump, smoothstep, wave
from kit.model import Material, Model, Part, chain, rigid
from kit.paint import Painter, Texels, inside, over, plain, shade, stripes
from kit.surface import Profile, ellipsoid, tube
from props.boss_rig import ARMS, SKELETON, TAIL, WINGS, Limb, boss_clips

ARMOUR = Material("armour", roughness=0.4)
WING = Material("wing")
GLOW = Material("glow", (0.1, 0.8, 0.55), (0.02, 0.45, 0.3))
LACQUER, GOLD, IRON = (0.72, 0.13, 0.2), (0.98, 0.76, 0.32), (0.25, 0.22, 0.32)
IVORY, VIOLET = (0.96, 0.92, 0.84), (0.42, 0.2, 0.62)


def _plate(t: Texels) -> Array:
    """Lacquer with a gold ridge and gold bands near its ends."""
    image = shade(t.fill(LACQUER), 0.75 + 0.4 * bump(t.u, 0.5, 0.2))
    trim = np.maximum(inside(np.abs(np.abs(t.v - 0.5) - 0.29) - 0.025, 0.008), inside(np.abs(t.u - 0.5) - 0.014, 0.006))
    return over(over(image, GOLD, trim), IRON, inside(0.33 - np.abs(t.v - 0.5), 0.008))


def _cannon(t: Texels) -> Array:
    image = over(t.fill(IVORY), IRON, inside(0.62 - t.z, 0.01))
    image = over(image, LACQUER, stripes(t.u * 4, 0.1) * inside(t.z - 0.5, 0.01))
    return over(image, GOLD, inside(np.minimum(np.abs(t.z - 0.6), np.abs(t.z - 0.92)) - 0.04, 0.01))


def _wing_pattern(length: float, spot_x: float) -> Painter:
    def paint(t: Texels) -> Array:
        along, across = t.z / length, np.abs(t.u - 0.5) * 2  # `across` is 0 on the leading edge.
        image = over(t.fill((0.2, 0.12, 0.36)), VIOLET, smoothstep(0.05, 0.35, along))
        image = over(image, (0.9, 0.35, 0.55), smoothstep(0.4, 0.85, along))
        image = over(image, IVORY, inside(np.abs(along - 0.36 - 0.02 * wave(across * 6)) - 0.014, 0.004))
        image = over(image, (0.16, 0.1, 0.26), 0.8 * stripes(across * 6, 0.06))
        rim = np.maximum(across - 0.86, (along - 0.9) * 2) + 0.025 * np.abs(wave(along * 5 + across * 3))
        image = over(image, (0.16, 0.1, 0.26), inside(-rim - 0.05, 0.008))
        image = over(image, GOLD, np.maximum(inside(-rim + 0.03, 0.008), inside(across - 0.06, 0.008)))
        spot = np.hypot(t.x - spot_x, (t.z - 0.63 * length) * 0.85)
        for colour, radius in (((0.12, 0.08, 0.2), 0.43), (GOLD, 0.36), ((0.2, 0.85, 0.85), 0.27), (0.08, 0.15)):
            image = over(image, colour, inside(spot - radius, 0.012))
        return image
    return paint


def _wing(limb: Limb, outline: list[tuple[float, float, float]], spot_x: float) -> Part:
    """`outline` has rows of (distance along the wing, leading edge, trailing edge)."""
    profile = Profile([(z, 0.05 if lead != trail else 0, lead, trail) for z, lead, trail in outline])
    grid = profile.band(6, [(z, 0) for z in outline[-1][0] * np.sin(np.linspace(0, np.pi / 2, 15))])[..., [2, 0, 1]]
    hinge = limb.links[0][0]
    skin = chain(limb.joint(0), (hinge - 0.9, hinge + 0.9, limb.joint(1)), axis=2)
    return Part(grid, WING, _wing_pattern(outline[-1][0], spot_x), skin, SKELETON[limb.joint(0)].matrix(),
                mirrored=True, detail=1.5)


def _on(joint: str, grid: Array, material: Material, paint: Painter, faceted: bool = False) -> Part:
    """A rigid piece in a left joint's own space, mirrored to the right."""
    return Part(grid, material, paint, rigid(joint), SKELETON[joint].matrix(), mirrored=True, faceted=faceted)


def _arm(arm: Limb) -> list[Part]:
    parts = []
    for index, (length, _) in enumerate(arm.links[:2]):
        girth = 0.25 - 0.04 * index
        shell = tube([(0, rise, length * along, girth * size, girth * size * 0.85) for along, size, rise in
                      ((0, 0.5, 0), (0.2, 0.8, 0.04), (0.7, 1.1, 0.1), (0.86, 0.7, 0.04), (1, 0.4, 0))], 6)
        spur = tube([(0.05, 0.1, length * 0.6, 0.13, 0.08), (0.3, 0.2, length * 0.85, 0.08, 0.05),
                     (0.42, 0.25, length * 1.2, 0, 0)], 4)
        parts += [_on(arm.joint(index), shell, ARMOUR, _plate, faceted=True),
                  _on(arm.joint(index), spur, ARMOUR, plain(GOLD), faceted=True),
                  _on(arm.joint(index + 1), ellipsoid((0, 0, 0), (0.19, 0.19, 0.19), 6, 4), ARMOUR, plain(IRON))]
    barrel = tube([(0, 0, z, radius, radius) for z, radius in
                   ((0.05, 0.1), (0.25, 0.25), (0.58, 0.2), (0.66, 0.12), (0.86, 0.12), (0.96, 0.19), (0.88, 0))], 8)
    return parts + [_on(arm.joint(2), barrel, ARMOUR, _cannon),
                    _on(arm.joint(2), ellipsoid((0, 0, 0.97), (0.12, 0.12, 0.16), 6, 3), GLOW, plain(1.0))]


def _head() -> list[Part]:
    head = rigid("head")
    skull = tube([(0, 0.12, z, width, 0.75 * width) for z, width in
                  ((0.8, 0.3), (1.1, 0.52), (1.45, 0.48), (1.75, 0.24), (1.9, 0))], 8)
    jaw = tube([(0, 0, -0.1, 0.12, 0.09), (0.18, 0, 0.3, 0.11, 0.08), (0.1, 0, 0.62, 0.07, 0.05),
                (-0.14, 0, 0.85, 0, 0)], 4)
    plume = tube([(0.22 * t * t, 0, 1.35 * t, width, min(width, 0.025)) for t, width in
                  zip(np.linspace(0, 1, 7), (0.03, 0.05, 0.15, 0.19, 0.17, 0.11, 0))], 4)

    def feather(t: Texels) -> Array:
        return over(t.fill(IVORY), (0.7, 0.5, 0.25), stripes(t.v * 11 - 5 * np.abs(t.u - 0.5), 0.25))

    return [Part(skull, ARMOUR, plain(IVORY), head, faceted=True),
            Part(ellipsoid((0.32, 0.3, 1.42), (0.19, 0.17, 0.27), 8, 4), GLOW, plain(1.0), head, mirrored=True),
            _on("jaw_l", jaw, ARMOUR, plain(GOLD), faceted=True), _on("antenna_l", plume, WING, feather)]


def _trunk() -> list[Part]:
    body = rigid("body")
    thorax = tube([(0, 0, z, width, 0.66 * width) for z, width in
                   ((-1.0, 0.4), (-0.7, 0.78), (-0.2, 0.98), (0.35, 0.95), (0.8, 0.66), (1.0, 0.3))], 12)
    angles = np.linspace(0, 2 * np.pi, 17)
    crown = np.array([[(radius * np.sin(angle), y, 0.1 + radius * np.cos(angle))
                       for angle, radius in zip(angles, np.resize(radii, len(angles)))]
                      for y, radii in ((0.35, (0.7, 0.7)), (0.72, (0.92, 0.6)), (0.74, (0.52, 0.52)),
                                       (0.5, (0.4, 0.4)))])
    parts = [Part(thorax, ARMOUR, _plate, body), Part(crown, ARMOUR, plain(GOLD), body, faceted=True),
             Part(ellipsoid((0, 0.6, 0.1), (0.47, 0.47, 0.47), 10, 6), GLOW, plain(1.0), rigid("core"), faceted=True)]
    for index, width in enumerate((0.68, 0.74, 0.68, 0.56, 0.42, 0.28)):
        z, skin = -0.75 - 0.42 * index, rigid(TAIL[index // 2][0])
        ring = tube([(0, 0, z - back, width * size, 0.75 * width * size) for back, size in
                     ((0, 0.7), (0.2, 0.95), (0.48, 1), (0.52, 0.6))], 8)
        parts += [Part(ring, ARMOUR, _plate, skin, faceted=True),
                  Part(ellipsoid((0, 0.72 * width, z - 0.3), (0.1, 0.08, 0.14), 4, 2), GLOW, plain(1.0), skin)]
    sting = tube([(0, 0, -3.2, 0.1, 0.1), (0, 0, -3.5, 0.2, 0.12), (0, 0.1, -4.2, 0, 0)], 4)
    return parts + [Part(sting, ARMOUR, plain(GOLD), rigid("tail_3"), faceted=True)]


def build_boss() -> Model:
    wings = [
        _wing(WINGS[0], [(0, -0.1, 0.15), (1, -0.3, 0.65), (2.2, -0.5, 1.05), (3, -0.62, 0.8), (3.5, -0.66, 0.05),
                         (3.9, -0.65, -0.65)], 0.25),
        _wing(WINGS[1], [(0, -0.1, 0.1), (1, -0.5, 0.42), (2.1, -0.75, 0.68), (2.8, -0.45, 0.55), (3.2, 0.0, 0.32),
                         (3.8, 0.3, 0.3)], -0.02),
    ]
    parts = _trunk() + _head() + wings + [part for arm in ARMS for part in _arm(arm)]
    return Model("boss", parts, SKELETON, boss_clips(), texture_size=512, shadow_reach=0.4)
