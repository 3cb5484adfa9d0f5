"""A bullet in the form of a moth, nearly white so that a game can tint it."""
import numpy as np

from kit.curves import Array, smoothstep, wave
from kit.model import Material, Model, Part, rigid
from kit.paint import Texels, inside, over, plain
from kit.rig import SIDES, Pose, Skeleton, sample_clip, turn
from kit.surface import tube

MOTH = Material("moth")


def _eyespot(t: Texels) -> Array:
    image = over(t.fill(1.0), 0.8, smoothstep(0.17, 0.23, np.abs(np.abs(t.u - 0.5) - 0.25)))
    return over(image, 0.68, inside(np.abs(np.hypot(t.x - 0.09, t.z - 0.04) - 0.016) - 0.005, 0.002))


def build_moth() -> Model:
    skeleton = Skeleton()
    skeleton.add("body", None, (0, 0, 0))
    for side, sign in SIDES:
        skeleton.add("wing" + side, "body", (0.005 * sign, 0, 0))

    def flap(phase: float) -> Pose:
        pose = Pose(skeleton)
        pose.shift("body", (0, -0.012 * wave(phase - 0.1), 0))
        for side, sign in SIDES:
            pose.bend("wing" + side, turn(yaw=-8 * sign * wave(phase + 0.25), roll=sign * (12 + 42 * wave(phase))))
        return pose

    # Each row runs out to the wing's rim and back, which gives the wing two sides.
    rim = ((0.15, 0.105), (0.135, 0.02), (0.075, -0.012), (0.105, -0.07), (0.05, -0.115))
    roots = np.linspace(0.035, -0.035, len(rim))
    wing = np.array([[(0.005, 0, root), (x, 0, z), (0.005, 0, root)] for (x, z), root in zip(rim, roots)])
    body = tube([(0, 0, -0.09, 0, 0), (0, 0, 0.04, 0.022, 0.022), (0, 0, 0.085, 0, 0)], 3)
    parts = [Part(body, MOTH, plain(0.9), rigid("body")),
             Part(wing, MOTH, _eyespot, rigid("wing_l"), mirrored=True, faceted=True)]
    return Model("moth", parts, skeleton, [sample_clip("flap", 0.4, flap)], texture_size=64, shadow_reach=0)
