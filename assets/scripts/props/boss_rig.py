"""The moth queen's joints and clips. Arms and wings run along their joint's +Z.

While she lives, her arms only turn about Y, so every muzzle stays in the plane y = 0 and fires along it.
"""
from dataclasses import dataclass
from typing import Callable

from mathutils import Vector

from kit.curves import Spline, bump, smoothstep, wave
from kit.rig import SIDES, Clip, Pose, Skeleton, sample_clip, turn


@dataclass(frozen=True)
class Limb:
    """A left limb: where it starts, and each link's length and heading in degrees."""
    name: str
    start: tuple[float, float, float]
    links: tuple[tuple[float, float], ...]

    def joint(self, index: int, side: str = "_l") -> str:
        return f"{self.name}_{index + 1}{side}"


ARMS = (Limb("inner_arm", (0.5, 0, 0.6), ((0.85, 55), (0.8, 15), (1.0, 0))),
        Limb("middle_arm", (0.65, 0, 0.25), ((1.25, 75), (1.0, 35), (1.0, 12))),
        Limb("outer_arm", (0.7, 0, -0.1), ((1.6, 88), (1.3, 55), (1.0, 25))))
WINGS = (Limb("forewing", (0.5, 0.62, -0.3), ((1.6, 106), (2.1, 106))),
         Limb("hindwing", (0.4, 0.35, -0.6), ((1.3, 142), (2.1, 142))))
TAIL = (("tail_1", -0.8), ("tail_2", -1.6), ("tail_3", -2.4))


def _add_limb(skeleton: Skeleton, limb: Limb, side: str, sign: int) -> Vector:
    """Returns where the limb ends."""
    parent, position = "body", Vector(limb.start) * Vector((sign, 1, 1))
    for index, (length, heading) in enumerate(limb.links):
        rotation = turn(yaw=heading * sign)
        skeleton.add(limb.joint(index, side), parent, position, rotation)
        parent, position = limb.joint(index, side), position + rotation @ Vector((0, 0, length))
    return position


def _build() -> Skeleton:
    skeleton = Skeleton()
    skeleton.add("root", None, (0, 0, 0))
    skeleton.add("body", "root", (0, 0, 0))
    skeleton.add("core", "body", (0, 0.45, 0.1))
    skeleton.add("head", "body", (0, 0.1, 0.95))
    parent = "body"
    for name, z in TAIL:
        skeleton.add(name, parent, (0, 0, z))
        parent = name
    for side, sign in SIDES:
        skeleton.add("jaw" + side, "head", (0.25 * sign, 0, 1.6))
        skeleton.add("antenna" + side, "head", (0.1 * sign, 0.4, 1.1), turn(-42, 52 * sign))
        for wing in WINGS:
            _add_limb(skeleton, wing, side, sign)
        for index, arm in enumerate(ARMS):
            tip, cannon = _add_limb(skeleton, arm, side, sign), arm.joint(2, side)
            skeleton.add(f"muzzle_{3 + index if sign > 0 else 2 - index}", cannon, tip, skeleton[cannon].rotation)
    return skeleton


SKELETON = _build()
ArmTurn = Callable[[int, int, int], float]  # Degrees to the left, given the arm, the link and the side's sign.


def _pose(beat: float, flap: float, arm_turn: ArmTurn, sway: float, lift: float = 0.0) -> Pose:
    """`beat` and `sway` are the phases of the wings and the tail; `flap` and `lift` are in degrees."""
    pose = Pose(SKELETON)
    pose.shift("core", (0, 0.06 * wave(beat), 0))
    pose.bend("head", turn(2 * wave(beat - 0.2), -7 * wave(sway)))
    for index, (name, _) in enumerate(TAIL):
        pose.bend(name, turn(3 * wave(beat - 0.15 * index), 9 * wave(sway - 0.13 * index)))
    for side, sign in SIDES:
        pose.bend("jaw" + side, turn(yaw=sign * flap * (0.5 + wave(beat + 0.2))))
        pose.bend("antenna" + side, turn(0.5 * flap * wave(beat - 0.3), 6 * sign * wave(beat)))
        for order, wing in enumerate(WINGS):
            for link in range(2):
                late = beat - 0.07 * order - 0.14 * link
                pose.bend(wing.joint(link, side), turn(-(flap * (0.65 + wave(late)) + lift) * (1 - 0.3 * order),
                                                       0.25 * flap * sign * wave(late + 0.25)))
        for order, arm in enumerate(ARMS):
            for link in range(3):
                pose.bend(arm.joint(link, side), turn(yaw=arm_turn(order, link, sign)))
    return pose


def _idle(phase: float) -> Pose:
    return _pose(2 * phase, 10, lambda arm, link, sign: 5 * sign * float(wave(phase - 0.12 * (arm + link))), phase)


def _sweep(phase: float) -> Pose:
    """All six cannons swing from side to side together."""
    def swing(arm: int, link: int, sign: int) -> float:
        return float((9, 15, 20)[link] * wave(phase - 0.05 * link - 0.02))

    pose = _pose(3 * phase, 12, swing, phase)
    pose.bend("body", turn(yaw=9 * wave(phase)))
    return pose


def _rage(phase: float) -> Pose:
    """The arms fling open and close again, under fast wingbeats."""
    def lash(arm: int, link: int, sign: int) -> float:
        return float(sign * (10, 16, 20)[link] * (0.45 + wave(phase - 0.07 * link - 0.05 * arm)))

    pose = _pose(4 * phase, 19, lash, 2 * phase, lift=3)
    pose.shift("body", (0, 0, -0.22 * wave(phase - 0.1)))
    return pose


def _die(phase: float) -> Pose:
    """Rears in a spasm, then curls up and falls."""
    spasm, limp = bump(phase, 0.25, 0.13), smoothstep(0.3, 0.9, phase)

    def curl(arm: int, link: int, sign: int) -> float:
        alive = 5 * wave(-0.12 * (arm + link)) * (1 - limp)
        return float(sign * (alive + spasm * (16 + 8 * wave(14 * phase + 0.3 * arm)) - limp * (4, 22, 34)[link]))

    pose = _pose(6 * phase, 10 * (1 - limp) + 9 * spasm, curl, 2 * limp, lift=12 * spasm + 30 * limp)
    y, z, pitch, yaw, roll = Spline([(0, 0, 0, 0, 0, 0), (0.28, 0.5, -0.4, -20, 0, -4), (0.55, 0.1, -0.5, -4, 6, 6),
                                     (1, -2.2, -0.8, 26, 28, 22)], ease_ends=True)(phase)
    pose.shift("body", (0.08 * spasm * wave(22 * phase), y, z))
    pose.bend("body", turn(pitch, yaw, roll))
    pose.shift("core", (0, 0.3 * spasm - 0.3 * limp, 0))
    pose.bend("head", turn(30 * limp - 25 * spasm))
    for side, _ in SIDES:
        for arm in ARMS:
            for link in range(3):
                pose.rotations[arm.joint(link, side)] @= turn(pitch=22 * limp)
    return pose


def boss_clips() -> list[Clip]:
    return [sample_clip("idle", 3.0, _idle), sample_clip("sweep", 4.0, _sweep), sample_clip("rage", 2.0, _rage),
            sample_clip("die", 3.0, _die)]
