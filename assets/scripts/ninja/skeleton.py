"""The ninja's joints. Limbs and tails run along their joint's -Y, with +Z to the front."""
from mathutils import Vector

from kit.rig import SIDES, Skeleton, turn

UPPER_ARM, FOREARM = 0.28, 0.26
THIGH, SHIN = 0.42, 0.41
ANKLE_HEIGHT = 0.09
BALL = Vector((0, -ANKLE_HEIGHT + 0.02, 0.125))  # The toe joint, from the ankle.
HEEL = Vector((0, -ANKLE_HEIGHT, -0.05))
BAND_KNOT, BAND_LINK = Vector((0, 1.675, -0.132)), 0.13
SASH_KNOT, SASH_LINK = Vector((0.0, 1.01, 0.137)), 0.14
BAND_JOINTS = ("band_1", "band_2", "band_3")
SASH_JOINTS = ("sash_1", "sash_2")
BAND_PITCH, SASH_PITCH = 22, -8


def _add_limbs(skeleton: Skeleton, side: str, sign: int) -> None:
    arm, socket = turn(roll=50 * sign), Vector((0.19 * sign, 1.4, -0.005))
    skeleton.add("shoulder" + side, "chest", (0.04 * sign, 1.41, -0.005))
    skeleton.add("upper_arm" + side, "shoulder" + side, socket, arm)
    skeleton.add("forearm" + side, "upper_arm" + side, socket + arm @ Vector((0, -UPPER_ARM, 0)), arm)
    skeleton.add("hand" + side, "forearm" + side, socket + arm @ Vector((0, -UPPER_ARM - FOREARM, 0)), arm)
    ankle = Vector((0.098 * sign, ANKLE_HEIGHT, 0))
    skeleton.add("thigh" + side, "hips", ankle + Vector((0, SHIN + THIGH, 0)))
    skeleton.add("shin" + side, "thigh" + side, ankle + Vector((0, SHIN, 0)))
    skeleton.add("foot" + side, "shin" + side, ankle)
    skeleton.add("toe" + side, "foot" + side, ankle + BALL)


def _build() -> Skeleton:
    skeleton = Skeleton()
    parent = None
    for name, height in (("root", 0), ("hips", 0.96), ("spine", 1.06), ("chest", 1.21), ("neck", 1.45), ("head", 1.53)):
        skeleton.add(name, parent, (0, height, 0))
        parent = name
    for side, sign in SIDES:
        _add_limbs(skeleton, side, sign)
    hand = skeleton["hand_r"]
    skeleton.add("grip_r", "hand_r", hand.matrix() @ Vector((0.012, -0.085, 0)), hand.rotation @ turn(pitch=90))
    for parent, names, knot, link, pitch in (("head", BAND_JOINTS, BAND_KNOT, BAND_LINK, BAND_PITCH),
                                             ("hips", SASH_JOINTS, SASH_KNOT, SASH_LINK, SASH_PITCH)):
        for index, name in enumerate(names):
            skeleton.add(name, parent, knot + turn(pitch) @ Vector((0, -link * index, 0)), turn(pitch))
            parent = name
    return skeleton


SKELETON = _build()
