"""Standing, walking and running. The left foot lands at phase 0 and the right at 0.5, so the gaits blend."""
from dataclasses import dataclass, replace
from typing import Callable

from mathutils import Vector

from kit.curves import Spline, hermite, wave
from kit.rig import SIDES, Clip, sample_clip
from ninja.controls import Controls, solve
from ninja.secondary import swing_tails


@dataclass(frozen=True)
class Gait:
    name: str
    seconds: float
    speed: float
    contact: float  # The share of the cycle that a foot is down.
    landing: float  # Where the ball of the foot lands, along Z.
    track: float  # Half the distance between the feet.
    lift_and_pitch: Spline
    body: Callable[[float], Controls]


def standing(phase: float = 0.0) -> Controls:
    """One slow breath and one shift of weight."""
    sway, breath, late = wave(phase), wave(phase * 2), wave(phase * 2 - 0.12)
    controls: Controls = {
        "at": (0.016 * sway, 0.947 + 0.003 * breath, 0), "hips": (1, 2 * sway, 1.6 * sway),
        "chest": (-1 - 1.8 * breath, -wave(phase - 0.1), -2.6 * wave(phase - 0.06)),
        "head": (3 - late, 9 * wave(phase - 0.15), 0),
    }
    for side, sign in SIDES:
        controls |= {
            "hand" + side: (sign * (0.115 + 0.006 * late), -0.495 + 0.005 * late, 0.07 + 0.012 * sway * sign),
            "elbow" + side: (0.55 * sign, 0, -1), "wrist" + side: (0, 10, 8),
            "foot" + side: (0.18 * sign, 0, 0.11 + 0.025 * sign), "ankle" + side: (0, 13 * sign, 0),
        }
    return controls


def _walk_body(phase: float) -> Controls:
    stride = wave(phase + 0.25)
    controls: Controls = {
        "at": (0.02 * wave(phase - 0.03), 0.932 + 0.022 * wave(2 * phase - 0.31), 0),
        "hips": (3, -7 * stride, 3 * wave(phase + 0.08)),
        "chest": (1 + wave(2 * phase), 14 * wave(phase + 0.22), -4 * wave(phase + 0.05)),
        "head": (3 + 1.2 * wave(2 * phase - 0.15), 1.5 * stride, 0),
    }
    for side, sign in SIDES:
        swing = -sign * wave(phase + 0.2)
        controls |= {
            "hand" + side: (sign * (0.095 - 0.025 * swing), -0.505 + 0.028 * swing + 0.05 * swing ** 2,
                            0.055 + 0.21 * swing),
            "elbow" + side: (0.35 * sign, 0, -1), "wrist" + side: (-7 * sign * wave(phase + 0.45), 10, 6),
        }
    return controls


def _run_body(phase: float) -> Controls:
    controls: Controls = {
        "at": (0.012 * wave(phase + 0.08), 0.9 + 0.036 * wave(2 * phase - 0.55), 0.02),
        "hips": (13, -10 * wave(phase + 0.33), 4 * wave(phase + 0.1)),
        "chest": (6 + 2.5 * wave(2 * phase - 0.1), 28 * wave(phase + 0.31), -4 * wave(phase + 0.1)),
        "head": (6 + 2 * wave(2 * phase - 0.25), 0, 0),
    }
    for side, sign in SIDES:
        swing = -sign * wave(phase + 0.3)
        controls |= {
            "hand" + side: (sign * (0.05 - 0.07 * swing), -0.335 + 0.11 * swing + 0.1 * swing ** 2,
                            0.1 + 0.25 * swing),
            "elbow" + side: (0.35 * sign, -0.4 - 0.5 * swing, -1), "wrist" + side: (-6 * swing, 15, 0),
        }
    return controls


WALK = Gait("walk", 1.0, 1.3, 0.6, 0.42, 0.095, Spline([
    (0, 0, -20), (0.1, 0, 0), (0.33, 0, 0), (0.5, 0, 24), (0.6, 0, 54), (0.68, 0.04, 56), (0.8, 0.04, 18),
    (0.92, 0.025, -14), (1, 0, -20)], ease_ends=True), _walk_body)
RUN = Gait("run", 2 / 3, 4.0, 0.3, 0.385, 0.075, Spline([
    (0, 0, 0), (0.12, 0, 2), (0.2, 0, 22), (0.3, 0, 62), (0.42, 0.22, 100), (0.55, 0.36, 105), (0.7, 0.27, 55),
    (0.86, 0.13, 0), (0.94, 0.045, -6), (1, 0, 0)], ease_ends=True), _run_body)


def foot_travel(phase: float, contact: float, stride: float) -> float:
    """How far a foot is ahead of where it landed: it moves with the ground, then swings forward."""
    if phase <= contact:
        return -stride * phase
    slope = -stride * (1 - contact) * 0.7
    return float(hermite(-stride * contact, slope, 0.0, slope, (phase - contact) / (1 - contact)))


def _stride(gait: Gait, phase: float) -> Controls:
    controls = gait.body(phase)
    for (side, sign), delay in zip(SIDES, (0, 0.5)):
        own = (phase + delay) % 1
        lift, pitch = gait.lift_and_pitch(own)
        z = gait.landing + foot_travel(own, gait.contact, gait.speed * gait.seconds)
        controls |= {"foot" + side: (gait.track * sign, lift, z), "ankle" + side: (pitch, 5 * sign, 0)}
    return controls


def _in_place(gait: Gait) -> Clip:
    clip = sample_clip(gait.name, gait.seconds, lambda phase: solve(_stride(gait, phase)))
    return swing_tails(clip, loops=True, speed=gait.speed)


def _travelling(clip: Clip, speed: float) -> Clip:
    step = speed * clip.seconds / (len(clip.poses) - 1)
    poses = [replace(pose, offsets=pose.offsets | {"root": Vector((0, 0, step * frame))})
             for frame, pose in enumerate(clip.poses)]
    return Clip(clip.name + "_forward_root", clip.seconds, poses)


def locomotion_clips() -> list[Clip]:
    idle = swing_tails(sample_clip("idle", 4.0, lambda phase: solve(standing(phase))), loops=True)
    walk, run = _in_place(WALK), _in_place(RUN)
    return [idle, walk, run, _travelling(walk, WALK.speed), _travelling(run, RUN.speed)]
