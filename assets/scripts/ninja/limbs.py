"""The ninja's left arm and leg, mirrored to the right."""
import numpy as np
from mathutils import Matrix

from kit.curves import Array
from kit.model import Part, Weights, chain, mix_weights, rigid
from kit.surface import Profile, tube
from ninja import textures
from ninja.skeleton import SKELETON
from ninja.textures import BODY, GI


def _arm_parts() -> list[Part]:
    sleeve = Profile([
        (0.07, 0, 0, 0, -0.025), (0.05, 0.044, 0.053, -0.053, -0.022), (0.012, 0.067, 0.077, -0.077, -0.013),
        (-0.04, 0.075, 0.082, -0.082, -0.005), (-0.1, 0.075, 0.079, -0.079), (-0.18, 0.076, 0.081, -0.081),
    ]).grid(14)
    cuff_lining = sleeve[-1:] * (0.6, 0.95, 0.6)
    arm = Profile([
        (-0.15, 0.055, 0.064, -0.06), (-0.205, 0.055, 0.064, -0.056), (-0.25, 0.048, 0.048, -0.049),
        (-0.28, 0.046, 0.042, -0.051), (-0.31, 0.051, 0.049, -0.052), (-0.35, 0.057, 0.058, -0.057),
        (-0.42, 0.048, 0.051, -0.049), (-0.5, 0.035, 0.04, -0.04), (-0.55, 0.033, 0.039, -0.039),
    ]).grid(12)
    skin = chain("shoulder_l", (0.08, -0.05, "upper_arm_l"), (-0.235, -0.325, "forearm_l"), (-0.46, -0.57, "hand_l"))
    place = SKELETON["upper_arm_l"].matrix()
    return [Part(np.concatenate([sleeve, cuff_lining]), GI, textures.sleeve, skin, place, mirrored=True),
            Part(arm, BODY, textures.arm, skin, place, mirrored=True, detail=1.3)]


def _fist_parts() -> list[Part]:
    """The palm faces -X, and the thumb is toward +Z."""
    palm = Profile([(0.005, 0.03, 0.036, -0.036), (-0.04, 0.036, 0.051, -0.049), (-0.095, 0.034, 0.054, -0.054, 0.004),
                    (-0.112, 0, 0, 0, 0.004)], squareness=2.8).grid(8)
    grids = []
    for z, reach in ((0.04, 1.0), (0.0135, 1.03), (-0.0135, 1.0), (-0.04, 0.94)):
        curl = [(0.026, -0.075, 0.015), (0.024, -0.113, 0.017), (-0.03, -0.116, 0.0165), (-0.04, -0.078, 0.015),
                (-0.032, -0.064, 0)]
        grids.append(tube([(x, y * reach, z, radius, radius) for x, y, radius in curl], 5, up=(0, 0, 1)))
    grids.append(tube([(-0.008, -0.02, 0.026, 0.022, 0.022), (-0.03, -0.058, 0.056, 0.02, 0.02),
                       (-0.054, -0.092, 0.044, 0.017, 0.017), (-0.06, -0.1, 0.012, 0.014, 0.014),
                       (-0.058, -0.1, 0.0, 0, 0)], 5, up=(1, 0, 0)))
    place, hand = SKELETON["hand_l"].matrix(), rigid("hand_l")
    return [Part(palm, BODY, textures.glove, hand, place, mirrored=True, detail=1.3),
            *[Part(grid, BODY, textures.finger, hand, place, mirrored=True) for grid in grids]]


def _foot_skin(point: Array) -> Weights:
    sole = chain("foot_l", (0.095, 0.15, "toe_l"), axis=2)(point)
    return mix_weights(sole, {"shin_l": 1.0}, 0.3 if point[1] > 0.1 else 0)


def _foot() -> Array:
    sections = [(-0.068, 0, 0.03), (-0.058, 0.032, 0.075), (-0.015, 0.044, 0.118), (0.04, 0.047, 0.105),
                (0.095, 0.055, 0.064), (0.14, 0.057, 0.048), (0.185, 0.044, 0.036), (0.2, 0, 0.02)]
    grid = tube([(0, 0.42 * top, z, width, 0.58 * top if width else 0) for z, width, top in sections], 8,
                squareness=2.6)
    grid[..., 1] = np.maximum(grid[..., 1], 0)
    return grid


def _leg_parts() -> list[Part]:
    trousers = Profile([
        (0.335, 0.05, 0.048, -0.06), (0.345, 0.072, 0.068, -0.08), (0.39, 0.089, 0.086, -0.094),
        (0.45, 0.09, 0.09, -0.086), (0.5, 0.089, 0.093, -0.08), (0.55, 0.093, 0.096, -0.088, 0.003),
        (0.64, 0.101, 0.107, -0.102, 0.006), (0.75, 0.103, 0.114, -0.112, 0.006), (0.84, 0.096, 0.11, -0.116, 0.001),
        (0.91, 0.082, 0.095, -0.104, -0.01), (0.98, 0.05, 0.06, -0.07, -0.025),
    ]).grid(14)
    shin = Profile([(0.06, 0.04, 0.05, -0.05), (0.115, 0.039, 0.046, -0.045), (0.17, 0.041, 0.043, -0.048),
                    (0.25, 0.054, 0.05, -0.066), (0.31, 0.061, 0.055, -0.076), (0.36, 0.058, 0.055, -0.07)]).grid(12)
    skin = chain("hips", (1.0, 0.82, "thigh_l"), (0.57, 0.43, "shin_l"), (0.15, 0.06, "foot_l"))
    place = Matrix.Translation((SKELETON["foot_l"].position.x, 0, 0))
    return [Part(trousers, GI, textures.trousers, skin, place, mirrored=True, detail=0.9),
            Part(shin, BODY, textures.shin, skin, place, mirrored=True, detail=1.3),
            Part(_foot(), BODY, textures.tabi, _foot_skin, place, mirrored=True)]


def limb_parts() -> list[Part]:
    return _arm_parts() + _fist_parts() + _leg_parts()
