"""The player's ship: a dart with flexing wings and two exhaust flames."""
import numpy as np

from kit.curves import Array, bump, smoothstep, wave
from kit.model import Material, Model, Part, chain, rigid
from kit.paint import Texels, inside, over, plain, shade, stripes
from kit.rig import SIDES, Pose, Skeleton, sample_clip, turn
from kit.surface import Profile, ellipsoid, tube

HULL = Material("hull", roughness=0.4)
GLOW = Material("glow", (0.3, 0.8, 1.0), (0.1, 0.5, 0.8))
WHITE, RED, DARK = (0.95, 0.96, 0.98), (0.9, 0.2, 0.17), (0.22, 0.25, 0.33)


def _fuselage(t: Texels) -> Array:
    image = over(t.fill(WHITE), RED, inside(0.36 - 1.5 * np.abs(t.x) - t.z, 0.003))
    image = over(image, DARK, inside(np.abs(t.x) - 0.03, 0.003) * inside(t.z, 0.003))
    return shade(image, 1 - 0.25 * stripes(t.z * 6, 0.03))


def _wing(t: Texels) -> Array:
    image = over(t.fill(WHITE), RED, inside(np.abs(t.x + 0.3 * t.z - 0.27) - 0.045, 0.003))
    image = over(image, DARK, smoothstep(0.4, 0.41, np.abs(t.u - 0.5)))
    return shade(image, 1 - 0.25 * bump(t.x, 0.22, 0.004))


def _engine(t: Texels) -> Array:
    return over(t.fill(DARK), (0.62, 0.66, 0.74), inside(np.abs(t.z + 0.14) - 0.12, 0.003))


def _parts() -> list[Part]:
    hull = rigid("hull")
    fuselage = tube([(0, 0, -0.36, 0, 0), (0, 0, -0.33, 0.06, 0.04), (0, 0.005, -0.12, 0.105, 0.07),
                     (0, 0.005, 0.08, 0.092, 0.064), (0, 0, 0.3, 0.052, 0.038), (0, -0.005, 0.52, 0, 0)], 8,
                    squareness=1.6)
    # The wing is drawn upright and then laid along X.
    wing = Profile([(0.06, 0.03, 0.2, -0.27), (0.2, 0.02, 0.0, -0.26), (0.34, 0.014, -0.12, -0.32),
                    (0.46, 0.008, -0.23, -0.37), (0.48, 0, -0.42, -0.42)]).grid(6)[..., [1, 0, 2]]
    canard = Profile([(0.04, 0.01, 0.33, 0.2), (0.16, 0.003, 0.19, 0.15)]).grid(4)[..., [1, 0, 2]]
    fin = Profile([(0.03, 0.01, -0.1, -0.32, 0.13), (0.19, 0.003, -0.32, -0.4, 0.2),
                   (0.2, 0, -0.4, -0.4, 0.205)]).grid(4)
    engine = tube([(0.13, 0, z, radius, radius) for z, radius in
                   ((-0.35, 0), (-0.38, 0.045), (-0.27, 0.058), (-0.03, 0.052), (0.02, 0.038), (0, 0))], 8)
    gun = tube([(0.36, 0, z, radius, radius) for z, radius in ((-0.3, 0), (-0.16, 0.022), (0.06, 0.01), (0.1, 0))], 5)
    flame = tube([(0.13, 0, z, radius, radius) for z, radius in ((-0.6, 0), (-0.43, 0.04), (-0.36, 0.032))], 6)
    return [
        Part(fuselage, HULL, _fuselage, hull, faceted=True),
        Part(wing, HULL, _wing, chain("hull", (0.1, 0.3, "wing_l"), axis=0), mirrored=True, faceted=True),
        Part(canard, HULL, plain(RED), hull, mirrored=True, faceted=True),
        Part(fin, HULL, plain(RED), hull, mirrored=True, faceted=True),
        Part(engine, HULL, _engine, hull, mirrored=True),
        Part(gun, HULL, plain(DARK), rigid("wing_l"), mirrored=True),
        Part(ellipsoid((0, 0.052, 0.1), (0.048, 0.042, 0.14)), GLOW, plain(0.6), hull),
        Part(flame, GLOW, plain(1.0), chain("hull", (-0.38, -0.6, "flame_l"), axis=2), mirrored=True),
    ]


def build_ship() -> Model:
    skeleton = Skeleton()
    skeleton.add("root", None, (0, 0, 0))
    skeleton.add("hull", "root", (0, 0, 0))
    skeleton.add("muzzle", "hull", (0, 0, 0.52))
    for side, sign in SIDES:
        skeleton.add("wing" + side, "hull", (0.17 * sign, 0, -0.12))
        skeleton.add("flame" + side, "hull", (0.13 * sign, 0, -0.38))

    def fly(phase: float) -> Pose:
        pose = Pose(skeleton)
        pose.shift("hull", (0, 0.02 * wave(phase), 0))
        pose.bend("hull", turn(pitch=-1.5 * wave(phase + 0.25), roll=4 * wave(phase + 0.1)))
        for side, sign in SIDES:
            pose.bend("wing" + side, turn(yaw=3 * sign * wave(phase), roll=7 * sign * wave(phase - 0.2)))
            pose.shift("flame" + side, (0, 0, 0.05 * wave(7 * phase + 0.2 * sign) + 0.03 * wave(3 * phase)))
        return pose

    return Model("ship", _parts(), skeleton, [sample_clip("fly", 1.0, fly)], shadow_reach=0.08)
