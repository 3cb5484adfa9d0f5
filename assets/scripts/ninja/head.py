"""The ninja's hood, mask, face and headband."""
import numpy as np

from kit.curves import Array, bump, smoothstep
from kit.model import Part, chain, rigid
from kit.paint import plain
from kit.surface import Profile, circle, ellipsoid
from ninja import textures
from ninja.skeleton import BAND_JOINTS, BAND_KNOT, BAND_LINK
from ninja.tails import tail_parts
from ninja.textures import ACCENT, BODY, GI

SKULL = Profile([
    (1.47, 0.056, 0.052, -0.062), (1.5, 0.06, 0.075, -0.066), (1.515, 0.068, 0.1, -0.07), (1.55, 0.084, 0.112, -0.085),
    (1.6, 0.097, 0.113, -0.108), (1.65, 0.101, 0.112, -0.118), (1.7, 0.095, 0.104, -0.112),
    (1.735, 0.073, 0.077, -0.09), (1.755, 0.041, 0.04, -0.054), (1.763, 0, -0.007, -0.007),
], squareness=2.15)
# Columns crowd toward the front, where the nose and the eye slit need them.
ANGLES = circle(22) - 0.36 * np.sin(circle(22))


def _mask_edge(angle: float) -> Array:
    """The height of the mask's upper edge: over the nose, under the eyes, then up to the headband."""
    return 1.604 + 0.015 * bump(angle, 0, 0.2) + 0.075 * smoothstep(0.7, 1.45, abs(angle))


def _mask_column(angle: float) -> list[Array]:
    edge = _mask_edge(angle)
    rings = [(1.47, 0), (1.5, 0), (1.515, 0), (1.55, 0), (1.55 + 0.6 * (edge - 1.55), 0), (edge, 0.001),
             (edge + 0.002, -0.008)]
    return [SKULL.point(angle, y, inflate + 0.017 * bump(angle, 0, 0.24) * bump(y, 1.592, 0.032))
            for y, inflate in rings]


def _headband_column(angle: float) -> list[Array]:
    middle = 1.684 - 0.003 * bump(angle, 0, 0.25) - 0.012 * smoothstep(1.0, 3.0, abs(angle))
    return [SKULL.point(angle, middle + rise, inflate)
            for rise, inflate in ((-0.02, -0.007), (-0.018, 0.007), (0.018, 0.008), (0.021, -0.003))]


def head_parts() -> list[Part]:
    head = rigid("head")
    mask = np.array([_mask_column(angle) for angle in ANGLES]).swapaxes(0, 1)
    headband = np.array([_headband_column(angle) for angle in ANGLES]).swapaxes(0, 1)
    crown = SKULL.band(20, [(y, 0) for y in (1.68, 1.705, 1.727, 1.745, 1.757, 1.763)])
    face = np.array([[SKULL.point(angle, y, -0.005 + 0.008 * bump(angle, 0, 0.15) * bump(y, 1.6, 0.03))
                      for angle in np.linspace(-1.4, 1.4, 11)] for y in (1.595, 1.632, 1.672)])
    cowl = Profile([(1.425, 0.1, 0.1, -0.112), (1.455, 0.103, 0.1, -0.112), (1.488, 0.088, 0.078, -0.098),
                    (1.505, 0.058, 0.05, -0.066)]).grid(14)
    cowl[..., 1] -= 0.22 * cowl[..., 2]
    return [
        Part(mask, GI, textures.mask, chain("neck", (1.46, 1.51, "head")), detail=1.2),
        Part(crown, GI, textures.hood, head),
        Part(cowl, GI, textures.cowl, chain("chest", (1.44, 1.52, "neck"))),
        Part(face, BODY, textures.face, head, detail=4.2),
        Part(headband, ACCENT, textures.wound_cloth, head),
        Part(ellipsoid(BAND_KNOT, (0.026, 0.022, 0.02), 6, 3), ACCENT, plain(0.9), head),
        *tail_parts(BAND_JOINTS, BAND_LINK, half_width=0.021, spread=0.06),
    ]
