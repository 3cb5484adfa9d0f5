"""Blocking, being hit, falling and getting up."""
from kit.rig import Clip
from ninja.controls import Controls
from ninja.keys import key, keyed_clip
from ninja.stances import CROUCH, FEET, FISTS, LYING, STANCE

COVER: Controls = {
    "hand_l": (-0.14, 0.1, 0.19), "elbow_l": (-0.1, -1, 0.6), "wrist_l": (0, -25, 12),
    "hand_r": (0.1, 0.09, 0.29), "elbow_r": (0, -1, 0.6), "wrist_r": (0, -25, 12), "head": (22, -8, 0),
}
SPRAWL: Controls = {"elbow_l": (1, -0.3, -0.6), "elbow_r": (-1, -0.3, -0.6)}


def _block(name: str, pose: Controls) -> Clip:
    """Covers up, gives a little under the blow, and opens again."""
    x, y, z = pose["at"]
    lean, _, tilt = pose["chest"]
    return keyed_clip(
        name, key(0, pose),
        key(4, COVER, at=(x, y - 0.025, z - 0.03), chest=(lean + 6, 10, tilt)),
        key(8, COVER, at=(x, y - 0.04, z - 0.09), chest=(lean - 1, 12, tilt), hand_l=(-0.14, 0.12, 0.17)),
        key(16, COVER, at=(x, y - 0.025, z - 0.04), chest=(lean + 6, 10, tilt)),
        key(24, pose))


def _hit_high() -> Clip:
    return keyed_clip(
        "hit_high", key(0, STANCE),
        key(2, head=(-28, -22, 8), chest=(-8, -2, 0), at=(0, 0.855, -0.03)),
        key(6, at=(0, 0.85, -0.12), hips=(-7, -42, 0), chest=(-20, -10, 4), head=(-38, -32, 12), ankle_l=(-14, -8, 0),
            ankle_r=(2, -48, 0), hand_l=(0.12, -0.12, 0.38), hand_r=(-0.1, -0.18, 0.28), elbow_l=(0.8, -1, -0.2)),
        key(14, FEET, at=(0, 0.81, -0.07), hips=(4, -38, 0), chest=(8, 0, 0), head=(12, -10, 0),
            hand_l=(-0.01, -0.15, 0.31)),
        key(22, STANCE))


def _hit_mid() -> Clip:
    return keyed_clip(
        "hit_mid", key(0, STANCE),
        key(2, at=(0, 0.85, -0.11), hips=(14, -30, 0), chest=(24, 4, 0), head=(0, -6, 0), hand_l=(0, -0.08, 0.38)),
        key(7, at=(0, 0.8, -0.2), hips=(26, -24, 0), chest=(36, 6, 0), head=(42, -8, 0), ankle_l=(-10, -8, 0),
            ankle_r=(4, -48, 0), hand_l=(-0.06, -0.33, 0.06), hand_r=(0.12, -0.27, -0.02), elbow_l=(1, 0, -0.6),
            elbow_r=(-1, 0, -0.6)),
        key(15, FEET, at=(0, 0.79, -0.12), hips=(18, -30, 0), chest=(26, 4, 0), head=(26, -6, 0),
            hand_l=(-0.08, -0.26, 0.17), hand_r=(0.12, -0.24, 0.1)),
        key(26, STANCE))


def _crouch_hit() -> Clip:
    return keyed_clip(
        "crouch_hit", key(0, CROUCH),
        key(2, head=(-22, -20, 8), chest=(10, 0, 0)),
        key(6, at=(0.01, 0.45, -0.15), hips=(12, -36, 0), chest=(4, -10, 4), head=(-30, -28, 10),
            ankle_l=(-10, -8, 0), hand_l=(0.12, -0.1, 0.35), hand_r=(-0.1, -0.15, 0.26)),
        key(14, at=(0.01, 0.46, -0.09), hips=(24, -32, 0), chest=(26, 2, 0), head=(18, -8, 0), ankle_l=(0, -8, 0)),
        key(22, CROUCH))


def _knockdown() -> Clip:
    """Thrown off both feet, lands on the back and bounces once."""
    return keyed_clip(
        "knockdown", key(0, STANCE),
        key(4, SPRAWL, at=(0, 0.94, -0.06), hips=(-16, -22, 0), chest=(-22, 0, 0), head=(-48, -10, 0),
            hand_l=(0.1, -0.14, 0.42), hand_r=(-0.1, -0.18, 0.38), foot_l=(0.12, 0.04, 0.4), ankle_l=(25, -5, 0),
            foot_r=(-0.2, 0.02, -0.14), ankle_r=(50, -30, 0)),
        key(13, at=(0, 1.04, -0.2), hips=(-64, -6, 0), chest=(-16, 0, 0), head=(-85, 0, 0), hand_l=(0.3, 0.16, 0.34),
            hand_r=(-0.34, 0.1, 0.3), foot_l=(0.16, 0.86, 0.7), ankle_l=(-20, 5, 0), foot_r=(-0.18, 0.5, 0.46),
            ankle_r=(15, -10, 0)),
        key(20, at=(0, 0.66, -0.29), foot_l=(0.18, 0.95, 0.56), ankle_l=(-60, 8, 0), foot_r=(-0.2, 0.7, 0.6),
            ankle_r=(-35, -10, 0)),
        key(24, at=(0, 0.17, -0.33), hips=(-98, 0, 0), chest=(14, 0, 0), head=(-62, 0, 0), hand_l=(0.3, 0.36, 0.1),
            hand_r=(-0.34, 0.32, 0.06), foot_l=(0.18, 0.74, 0.42), ankle_l=(-75, 8, 0), foot_r=(-0.2, 0.6, 0.55),
            ankle_r=(-65, -10, 0)),
        key(30, at=(0, 0.25, -0.35), hips=(-96, 0, 0), chest=(4, 0, 0), head=(-90, 0, 4), hand_l=(0.45, -0.04, 0.18),
            hand_r=(-0.48, -0.04, 0.1), foot_l=(0.19, 0.42, 0.62), ankle_l=(-55, 10, 0), foot_r=(-0.22, 0.3, 0.7)),
        key(36, LYING, chest=(7, 0, 0), head=(-72, 0, 6), foot_l=(0.2, 0.06, 0.58), hand_l=(0.38, -0.02, 0.3)),
        key(42, LYING), key(48, LYING))


def _get_up() -> Clip:
    """Sits up onto one hand, draws the rear leg under, and rises through a crouch."""
    return keyed_clip(
        "get_up", key(0, LYING),
        key(10, at=(0, 0.15, -0.33), hips=(-58, -8, 0), chest=(38, -8, 0), head=(-2, -4, 0), hand_l=(0.05, -0.12, 0.42),
            hand_r=(-0.18, -0.42, -0.06), elbow_r=(-0.5, 0, -1), foot_l=FEET["foot_l"], ankle_l=FEET["ankle_l"],
            foot_r=(-0.26, 0.03, 0.4), ankle_r=(-15, -25, 0)),
        key(18, at=(-0.03, 0.27, -0.24), hips=(-14, -26, 12), chest=(40, -6, 8), head=(14, -6, 0),
            hand_l=(-0.02, -0.08, 0.44), elbow_l=(0.6, -1, 0), hand_r=(-0.12, -0.52, -0.1),
            foot_r=(-0.32, 0.06, 0.04), ankle_r=(25, -45, 0)),
        key(26, CROUCH, at=(0, 0.44, -0.09), chest=(30, 4, 0), hand_r=(-0.02, -0.34, 0.14)),
        key(36, FEET | FISTS, at=(0, 0.83, 0), hips=(9, -35, 0), chest=(12, 4, 0)),
        key(42, STANCE))


def _ko() -> Clip:
    """Reels, staggers back a step, and collapses."""
    return keyed_clip(
        "ko", key(0, STANCE),
        key(5, SPRAWL, at=(0, 0.88, -0.09), hips=(-10, -40, 0), chest=(-26, -14, 4), head=(-50, -34, 12),
            hand_l=(0.22, 0.02, 0.4), hand_r=(-0.24, -0.08, 0.3), ankle_l=(-14, -8, 0)),
        key(15, at=(-0.04, 0.87, -0.2), hips=(-10, -22, 3), chest=(-16, -6, 6), head=(-38, -12, 16),
            hand_l=(0.22, -0.38, 0.2), hand_r=(-0.2, -0.44, 0.06), foot_l=(0.14, 0.09, 0.2), ankle_l=(18, 0, 0),
            ankle_r=(0, -40, 0)),
        key(24, at=(0, 0.83, -0.22), hips=(2, -12, -3), chest=(14, 4, -4), head=(22, 6, -10),
            foot_l=(0.17, 0, 0.02), ankle_l=(0, 10, 0), hand_l=(0.1, -0.5, 0.06), hand_r=(-0.08, -0.51, 0.1)),
        key(38, at=(0.01, 0.62, -0.27), hips=(-6, -6, 0), chest=(28, 4, -6), head=(40, 8, -12),
            hand_l=(0.12, -0.48, 0.12), hand_r=(-0.12, -0.48, 0.12), ankle_r=(18, -28, 0)),
        key(48, at=(0, 0.17, -0.35), hips=(-46, 0, 0), chest=(28, 0, 0), head=(14, 0, -6), hand_l=(0.2, -0.2, 0.38),
            hand_r=(-0.22, -0.22, 0.36), foot_l=(0.19, 0.04, 0.36), ankle_l=(-18, 12, 0), foot_r=(-0.24, 0.08, 0.3),
            ankle_r=(-10, -18, 0)),
        key(56, LYING, head=(-66, 0, 0), hand_l=(0.34, 0.22, 0.24), hand_r=(-0.38, 0.2, 0.16),
            foot_l=(0.2, 0.14, 0.56), foot_r=(-0.25, 0.24, 0.66)),
        key(62, LYING, chest=(7, 0, 0), head=(-86, 0, 0), foot_r=(-0.25, 0.06, 0.72)),
        key(70, LYING, head=(-80, 0, 8)), key(84, LYING))


def reaction_clips() -> list[Clip]:
    return [_block("guard", STANCE), _block("crouch_guard", CROUCH), _hit_high(), _hit_mid(), _crouch_hit(),
            _knockdown(), _get_up(), _ko()]
