"""Upper-body clips that start and end in the first pose of `idle`, and the winner's pose."""
from kit.rig import Clip
from ninja.controls import Controls
from ninja.keys import key, keyed_clip
from ninja.locomotion import standing
from ninja.stances import STANCE


def wave_clip() -> Clip:
    raised: Controls = {"elbow_r": (-1, -0.8, 0.1), "chest": (-3, -5, -5), "head": (-3, -4, 6)}
    outward = raised | {"hand_r": (-0.35, 0.28, 0.12), "wrist_r": (12, 70, -8)}
    inward = raised | {"hand_r": (-0.1, 0.37, 0.14), "wrist_r": (-16, 70, -8)}
    return keyed_clip(
        "wave", key(0, standing()),
        key(12, hand_r=(-0.2, -0.12, 0.32), elbow_r=(-0.6, -1, -0.4)),
        *[key(24 + 12 * beat, outward if beat % 2 else inward) for beat in range(6)],
        key(100, hand_r=(-0.24, -0.2, 0.28), elbow_r=(-0.6, -1, -0.5)),
        key(120, standing()))


def slash_clip() -> Clip:
    """A diagonal cut from above the right shoulder to the left hip."""
    return keyed_clip(
        "slash", key(0, standing()),
        key(7, hand_r=(-0.16, -0.04, 0.34), elbow_r=(-0.5, -1, -0.2), wrist_r=(-5, 0, 0)),
        key(14, chest=(-9, -36, -4), head=(0, -8, 0), hand_r=(-0.16, 0.34, 0.02), elbow_r=(-0.8, -0.3, 0.8),
            wrist_r=(-5, 0, 0), hand_l=(-0.04, -0.14, 0.4), elbow_l=(0.8, -1, -0.3)),
        key(17, chest=(-10, -40, -4), hand_r=(-0.15, 0.37, 0.0), elbow_r=(-0.8, -0.3, 0.8), wrist_r=(-12, 0, 0)),
        key(20, chest=(4, -6, 0), hand_r=(-0.06, 0.2, 0.46), elbow_r=(-0.5, -1, 0.3), wrist_r=(25, 0, 0)),
        key(22, hand_r=(0.1, -0.12, 0.515), elbow_r=(-0.7, -1, 0), wrist_r=(62, 0, 0)),
        key(25, chest=(22, 36, 4), head=(12, 8, 0), hand_r=(0.24, -0.43, 0.22), elbow_r=(-0.7, -0.7, -0.2),
            wrist_r=(74, 0, 0), hand_l=(0.18, -0.36, -0.18), elbow_l=(0.5, 0, -1)),
        key(32, chest=(23, 40, 4), hand_r=(0.26, -0.44, 0.16), wrist_r=(70, 0, 0)),
        key(54, standing()), rate=60)


def thrust_clip() -> Clip:
    """Draws the sword back to the hip and drives it straight ahead."""
    lunge: Controls = {"chest": (8, 34, 0), "head": (0, 6, 0), "elbow_r": (-0.7, -1, 0), "wrist_r": (80, 0, 0),
                       "hand_l": (0.18, -0.34, -0.2), "elbow_l": (0.5, 0, -1)}
    return keyed_clip(
        "thrust", key(0, standing()),
        key(12, chest=(-2, -36, 0), head=(0, -6, 0), hand_r=(-0.1, -0.3, 0.02), elbow_r=(-0.4, -0.2, -1),
            wrist_r=(65, 0, 0), hand_l=(-0.04, -0.14, 0.4), elbow_l=(0.8, -1, -0.3)),
        key(18, lunge, hand_r=(0.02, -0.08, 0.52)),
        key(26, lunge, hand_r=(0.02, -0.1, 0.5)),
        key(46, standing()), rate=60)


def victory_clip() -> Clip:
    """Draws up from the stance, punches the sky, and holds."""
    proud: Controls = {
        "at": (-0.02, 0.905, 0.02), "hips": (-2, -20, -2), "chest": (-8, -6, -7), "head": (-12, -4, 0),
        "hand_r": (-0.2, 0.48, -0.1), "elbow_r": (-1, 0, 0.4), "wrist_r": (0, 10, 0), "ankle_r": (6, -48, 0),
        "hand_l": (0.05, -0.35, 0.02), "elbow_l": (1, 0, -0.6), "wrist_l": (0, 0, 25),
    }
    return keyed_clip(
        "victory", key(0, STANCE),
        key(14, at=(0, 0.89, 0), chest=(-2, 6, 0), head=(0, -4, 0), hand_l=(0.04, -0.3, 0.2),
            hand_r=(-0.03, -0.14, 0.26)),
        key(28, at=(0, 0.75, 0), hips=(12, -38, 0), chest=(22, -10, 4), head=(26, -12, 0), hand_r=(0.06, -0.16, 0.17),
            elbow_r=(-0.4, -1, -0.4)),
        key(33, hand_r=(-0.04, 0.18, 0.28), elbow_r=(-0.7, -1, 0.4), ankle_r=(20, -48, 0)),
        key(38, proud, at=(-0.02, 0.925, 0.04), chest=(-13, -4, -10), head=(-20, -4, 0), ankle_r=(24, -48, 0)),
        key(50, proud, at=(-0.02, 0.895, 0.02), hand_r=(-0.2, 0.46, -0.08)),
        key(66, proud), key(96, proud, head=(-4, 4, 0)))
