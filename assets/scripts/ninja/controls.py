"""The control rig: turns a few animator's controls into joint rotations, with two-bone IK for the limbs.

Every control is three numbers, in metres or in degrees of (pitch, yaw, roll):

    at       position of the hips            hips     their rotation
    chest    rotation from the hips          head     rotation in model space
    hand_*   wrist from the shoulder         elbow_*  direction that the elbow points in
    wrist_*  tilt toward the little finger, pronation, flexion
    foot_*   ball of the foot                ankle_*  rotation of the foot in model space
"""
from math import sqrt
from typing import Sequence

from mathutils import Matrix, Quaternion, Vector

from kit.curves import smoothstep
from kit.rig import SIDES, Pose, turn
from ninja.skeleton import ANKLE_HEIGHT, BALL, FOREARM, HEEL, SHIN, SKELETON, THIGH, UPPER_ARM

Controls = dict[str, Sequence[float]]


def _two_bone(span: Vector, upper: float, lower: float, pole: Vector, front: int) -> list[Quaternion]:
    """Model-space rotations of a limb that covers `span`. `front` is 1 if its hinge points to +Z, else -1."""
    reach = min(max(span.length, 0.12), (upper + lower) * 0.9995)
    along = span.normalized()
    outward = (pole - along * pole.dot(along)).normalized()
    distance = (upper * upper - lower * lower + reach * reach) / (2 * reach)
    hinge = along * distance + outward * sqrt(upper * upper - distance * distance)
    x = outward.cross(along) * front
    ups = (-hinge.normalized(), (hinge - along * reach).normalized())
    return [Matrix((x, y, x.cross(y))).transposed().to_quaternion() for y in ups]


def _pose_arm(pose: Pose, controls: Controls, side: str, sign: int) -> None:
    span = Vector(controls["hand" + side])
    local = pose.rotation("chest").inverted() @ span
    shrug = 24 * smoothstep(-0.25, 0.55, local.y) - 3
    pose.bend("shoulder" + side, turn(yaw=-26 * local.z * sign, roll=shrug * sign))
    # The fist rests on the floor instead of passing through it.
    span.y = max(span.y, 0.065 + 0.14 * max(-span.normalized().y, 0) - pose.position("upper_arm" + side).y)
    upper, lower = _two_bone(span, UPPER_ARM, FOREARM, Vector(controls["elbow" + side]), -1)
    tilt, pronation, flexion = controls["wrist" + side]
    half_twist = turn(yaw=-0.5 * pronation * sign)
    pose.orient("upper_arm" + side, upper)
    pose.orient("forearm" + side, lower @ half_twist)
    pose.bend("hand" + side, half_twist @ turn(pitch=tilt, roll=-flexion * sign))


def _pose_leg(pose: Pose, controls: Controls, side: str) -> None:
    ball = Vector(controls["foot" + side])
    pitch, yaw, roll = controls["ankle" + side]
    foot = turn(pitch, yaw, roll)
    # A foot rolls over its ball when the heel is up, and over its heel when the toes are.
    pivot = BALL if pitch > 0 else HEEL
    ankle = ball + turn(yaw=yaw) @ (pivot + Vector((0, ANKLE_HEIGHT, -BALL.z))) - foot @ pivot
    span = ankle - pose.position("thigh" + side)
    knee = (foot @ Vector((1, 0, 0))).cross(-span.normalized())
    thigh, shin = _two_bone(span, THIGH, SHIN, knee, 1)
    pose.orient("thigh" + side, thigh)
    pose.orient("shin" + side, shin)
    pose.orient("foot" + side, foot)
    pose.bend("toe" + side, turn(pitch=-min(max(pitch, 0), 70) * smoothstep(0.1, 0.01, ball.y)))


def solve(controls: Controls) -> Pose:
    pose = Pose(SKELETON)
    pose.offsets["hips"] = Vector(controls["at"])
    pose.bend("hips", turn(*controls["hips"]))
    half_chest = Quaternion().slerp(turn(*controls["chest"]), 0.5)
    pose.bend("spine", half_chest)
    pose.bend("chest", half_chest)
    head = turn(*controls["head"])
    pose.orient("neck", pose.rotation("chest").slerp(head, 0.45))
    pose.orient("head", head)
    for side, sign in SIDES:
        _pose_arm(pose, controls, side, sign)
        _pose_leg(pose, controls, side)
    return pose
