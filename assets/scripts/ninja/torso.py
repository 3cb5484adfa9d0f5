"""The ninja's jacket, collar and sash."""
import numpy as np

from kit.curves import Array, Spline, smoothstep, unit
from kit.model import Part, Weights, chain, mix_weights, rigid
from kit.surface import Profile, ellipsoid, tube
from ninja import textures
from ninja.skeleton import SASH_JOINTS, SASH_KNOT, SASH_LINK
from ninja.tails import tail_parts
from ninja.textures import ACCENT, GI

JACKET = Profile([
    (1.0, 0.143, 0.105, -0.1), (1.06, 0.138, 0.103, -0.095), (1.1, 0.15, 0.115, -0.105), (1.17, 0.162, 0.122, -0.112),
    (1.24, 0.18, 0.138, -0.122), (1.31, 0.195, 0.143, -0.13), (1.37, 0.205, 0.127, -0.128),
    (1.425, 0.188, 0.092, -0.11), (1.462, 0.128, 0.062, -0.085), (1.485, 0.06, 0.04, -0.06),
], squareness=2.35)
SKIRT = Profile([(0.85, 0.212, 0.135, -0.142), (0.9, 0.197, 0.13, -0.138), (0.96, 0.172, 0.118, -0.122),
                 (1.02, 0.14, 0.102, -0.098)], squareness=2.35)
SPINE = chain("hips", (1.0, 1.13, "spine"), (1.12, 1.3, "chest"))


def _jacket_skin(point: Array) -> Weights:
    side = "_l" if point[0] > 0 else "_r"
    shoulder = smoothstep(0.06, 0.2, abs(point[0])) * smoothstep(1.24, 1.4, point[1])
    return mix_weights(SPINE(point), {"shoulder" + side: 1.0}, 0.9 * shoulder)


def _skirt_skin(point: Array) -> Weights:
    thighs = mix_weights({"thigh_r": 1.0}, {"thigh_l": 1.0}, smoothstep(-0.07, 0.07, point[0]))
    follow = 0.5 + 0.35 * smoothstep(-0.1, 0.08, point[2])
    return mix_weights({"hips": 1.0}, thighs, follow * smoothstep(1.01, 0.84, point[1]))


def _skirt() -> Array:
    """The jacket's hem, closed underneath by the seat of the trousers."""
    outside = SKIRT.grid(16)
    underside = [outside[0] * (scale, 0, scale) + (0, y, 0) for scale, y in ((0, 0.79), (0.72, 0.83))]
    return np.concatenate([underside, outside])


def _lapel(sign: int, lift: float, end: float) -> Array:
    """A strip from the nape, over one shoulder and across the chest, down to the height `end`."""
    angle_at = Spline([(1.04, -0.62), (1.12, -0.34), (1.21, 0.0), (1.32, 0.23), (1.41, 0.42), (1.455, 0.72)])
    stations = [(np.pi, 1.47), (2.3, 1.473), (1.5, 1.473)]
    stations += [(angle_at(y)[0], y) for y in (1.455, 1.41, 1.36, 1.3, 1.24, 1.18, 1.11, 1.04) if y >= end]
    points = np.array([JACKET.point(sign * angle, y) for angle, y in stations])
    around = np.array([JACKET.point(sign * angle + 0.05, y) for angle, y in stations]) - points
    upward = np.array([JACKET.point(sign * angle, y + 0.005) for angle, y in stations]) - points
    normals = unit(np.cross(around, upward))
    points += normals * lift
    points[-1] -= normals[-1] * 0.02  # The end tucks in.
    return tube([(*point, 0.028, 0.011) for point in points], 4, up=normals)


def torso_parts() -> list[Part]:
    sash = JACKET.band(16, [(0.985, 0.004), (0.992, 0.02), (1.03, 0.02), (1.066, 0.018), (1.074, -0.002)])
    knot = ellipsoid((0, SASH_KNOT.y + 0.015, SASH_KNOT.z - 0.004), (0.038, 0.033, 0.024), 8, 3)
    return [
        Part(JACKET.grid(20), GI, textures.jacket, _jacket_skin, detail=1.15),
        Part(_skirt(), GI, textures.skirt, _skirt_skin, detail=0.8),
        Part(_lapel(1, 0.008, 1.04), ACCENT, textures.ribbon, _jacket_skin),
        Part(_lapel(-1, 0.001, 1.18), ACCENT, textures.ribbon, _jacket_skin),
        Part(sash, ACCENT, textures.wound_cloth, SPINE),
        Part(knot, ACCENT, textures.ribbon, rigid("hips")),
        *tail_parts(SASH_JOINTS, SASH_LINK, half_width=0.027, spread=0.04),
    ]
