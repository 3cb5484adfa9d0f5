"""The fighter's loops, dashes and jump. All are in place: the game moves the fighter."""
from math import pi, sin

import numpy as np

from kit.curves import smoothstep, wave
from kit.rig import Clip, sample_clip
from ninja.controls import Controls, solve
from ninja.keys import key, keyed_clip
from ninja.secondary import swing_tails
from ninja.stances import CROUCH, FEET, STANCE, TUCK

STEP_SECONDS = 0.4


def _nudged(pose: Controls, **offsets: tuple[float, float, float]) -> Controls:
    return pose | {control: np.add(pose[control], offset).tolist() for control, offset in offsets.items()}


def _bounce(pose: Controls, phase: float, size: float) -> Controls:
    """The chest, then the fists, trail the hips. Phase 0 is `pose` itself."""
    def beat(delay: float) -> float:
        return size * float(wave(2 * phase - delay) - wave(-delay))
    sway = size * wave(phase)
    return _nudged(pose, at=(0.004 * sway, -0.017 * beat(0), 0.018 * sway), hips=(0, 2 * sway, 0),
                   chest=(1.8 * beat(0.1), sway, 0), head=(beat(0.2), 0, 0), ankle_r=(3 * beat(0), 0, 0),
                   hand_l=(0, -0.013 * beat(0.18), 0.018 * sway), hand_r=(0, -0.01 * beat(0.24), -0.008 * sway))


def _loop(name: str, pose: Controls, size: float) -> Clip:
    return swing_tails(sample_clip(name, 1.2, lambda phase: solve(_bounce(pose, phase, size))), loops=True)


def _shuffle(phase: float, speed: float) -> Controls:
    """The foot nearer the goal steps and the other follows; they never cross."""
    stride = speed * STEP_SECONDS
    spread = sin(pi * phase) ** 2
    controls = _nudged(STANCE, at=(0, -0.045 * spread + 0.012 * wave(phase), 0), hips=(2 * speed * spread, 0, 0),
                       chest=(0, -4 * spread, 0), hand_l=(0, 0.015 * wave(phase - 0.5), 0.02 * spread),
                       hand_r=(0, 0.012 * wave(phase - 0.5), 0))
    for side, start in zip(("_l", "_r") if speed > 0 else ("_r", "_l"), (0.0, 0.5)):
        swing = min(max((phase - start) / 0.5, 0), 1)
        arc = sin(pi * swing)
        controls = _nudged(controls, **{"foot" + side: (0, 0.045 * arc, stride * (smoothstep(0, 1, swing) - phase)),
                                        "ankle" + side: (12 * arc + (18 * spread if side == "_r" else 0), 0, 0)})
    return controls


def _step(name: str, speed: float) -> Clip:
    return swing_tails(sample_clip(name, STEP_SECONDS, lambda phase: solve(_shuffle(phase, speed))), loops=True)


def _dash() -> Clip:
    return keyed_clip(
        "dash", key(0, STANCE),
        key(2, at=(0, 0.8, 0.02), hips=(12, -32, 0), ankle_r=(30, -40, 0)),
        key(6, at=(0, 0.83, 0.1), hips=(24, -24, 0), chest=(12, -6, 0), head=(10, -4, 0), hand_l=(-0.06, -0.1, 0.26),
            hand_r=(0.06, -0.16, 0.18), foot_l=(0.1, 0.16, 0.52), ankle_l=(5, -5, 0), foot_r=(-0.17, 0.04, -0.55),
            ankle_r=(65, -20, 0)),
        key(10, at=(0, 0.85, 0.07), foot_l=(0.11, 0.06, 0.54), ankle_l=(-14, -8, 0), foot_r=(-0.19, 0.13, -0.36),
            ankle_r=(55, -30, 0)),
        key(14, FEET, at=(0, 0.76, 0.06), hips=(10, -36, 0), chest=(15, 4, 0), hand_l=(-0.07, -0.1, 0.37),
            hand_r=(0.11, -0.1, 0.28)),
        key(20, STANCE))


def _back_dash() -> Clip:
    return keyed_clip(
        "back_dash", key(0, STANCE),
        key(2, at=(0, 0.8, -0.02), chest=(13, 4, 0)),
        key(7, at=(0, 0.92, -0.1), hips=(-6, -42, 0), chest=(10, 0, 0), hand_l=(-0.08, -0.01, 0.3),
            foot_l=(0.1, 0.06, 0.48), ankle_l=(28, -8, 0), foot_r=(-0.22, 0.16, -0.36), ankle_r=(30, -48, 0)),
        key(12, at=(0, 0.89, -0.08), foot_l=(0.11, 0.14, 0.34), ankle_l=(20, -8, 0), foot_r=(-0.22, 0.04, -0.36),
            ankle_r=(28, -48, 0)),
        key(16, FEET, at=(0, 0.77, -0.08), hips=(8, -38, 0), chest=(15, 4, 0), hand_l=(-0.07, -0.11, 0.3)),
        key(24, STANCE))


def _sidestep(name: str, sign: int) -> Clip:
    """A low hop toward +X if `sign` is 1: the near foot reaches out while the far one pushes."""
    near, far = ("_l", "_r") if sign > 0 else ("_r", "_l")
    reaching = _nudged(FEET, **{"foot" + near: (0.2 * sign, 0.1, 0), "foot" + far: (-0.2 * sign, 0.02, 0),
                                "ankle" + far: (28, 0, 0)})
    gathering = _nudged(FEET, **{"foot" + near: (0.12 * sign, 0.02, 0), "foot" + far: (-0.06 * sign, 0.11, 0),
                                 "ankle" + far: (20, 0, 0)})
    return keyed_clip(
        name, key(0, STANCE),
        key(2, at=(0.02 * sign, 0.8, 0)),
        key(6, reaching, at=(0.08 * sign, 0.82, 0), hips=(8, -36, -10 * sign), chest=(14, 4, -8 * sign),
            head=(7, -6 - 8 * sign, -6 * sign)),
        key(10, gathering, at=(0.06 * sign, 0.84, 0)),
        key(14, FEET, at=(0.04 * sign, 0.78, 0), hips=(7, -36, 2 * sign), chest=(13, 4, -3 * sign),
            hand_l=(-0.07 + 0.03 * sign, -0.1, 0.32)),
        key(22, STANCE))


def _jump() -> Clip:
    return keyed_clip(
        "jump", key(0, STANCE),
        key(4, at=(0, 0.7, 0), hips=(16, -32, 0), chest=(16, 4, 0), hand_l=(0, -0.25, 0.22),
            hand_r=(0.03, -0.25, 0.14)),
        key(8, at=(0, 1.0, 0), hips=(0, -26, 0), chest=(-5, 0, 0), head=(-5, -4, 0), hand_l=(-0.03, 0.08, 0.3),
            hand_r=(0.06, 0.04, 0.24), foot_l=(0.11, 0.04, 0.2), ankle_l=(50, -8, 0), foot_r=(-0.16, 0.02, -0.14),
            ankle_r=(62, -30, 0)),
        key(18, TUCK), key(26, TUCK, chest=(24, 0, 0), foot_r=(-0.15, 0.42, 0.06)),
        key(37, at=(0, 0.95, 0), hips=(2, -32, 0), chest=(4, 2, 0), hand_l=(0.03, 0.03, 0.33), hand_r=(0, 0.02, 0.26),
            foot_l=(0.11, 0.05, 0.34), ankle_l=(25, -8, 0), foot_r=(-0.21, 0.05, -0.19), ankle_r=(38, -44, 0)),
        key(40, FEET, at=(0, 0.85, 0)),
        key(43, at=(0, 0.71, 0), hips=(14, -34, 0), chest=(17, 4, 0), head=(14, -6, 0), hand_l=(-0.05, -0.15, 0.3),
            hand_r=(0.09, -0.14, 0.23)),
        key(52, STANCE))


def footwork_clips() -> list[Clip]:
    return [_loop("stance", STANCE, 1.0), _loop("crouch", CROUCH, 0.45), _step("step_forward", 1.2),
            _step("step_back", -1.0), _dash(), _back_dash(), _sidestep("sidestep_left", 1),
            _sidestep("sidestep_right", -1), _jump()]
