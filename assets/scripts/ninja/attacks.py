"""The fighter's attacks, with a key on every tick. Each strikes along the line x = 0."""
from kit.rig import Clip
from ninja.controls import Controls
from ninja.keys import key, keyed_clip
from ninja.stances import CROUCH, FEET, FISTS, STANCE, TUCK


def _punch() -> Clip:
    jab: Controls = {"hand_l": (0.0, 0.17, 0.52), "elbow_l": (1, -0.7, 0), "wrist_l": (0, 40, 0)}
    return keyed_clip(
        "punch", key(0, STANCE),
        key(3, at=(0, 0.84, -0.015), hips=(5, -32, 0), chest=(7, 10, 0), hand_l=(-0.09, -0.02, 0.25),
            elbow_l=(0.3, -1, -0.1)),
        key(8, jab, at=(0, 0.85, 0.1), hips=(8, -48, 0), chest=(6, -20, -1), head=(10, -12, 4),
            hand_r=(0.08, 0.03, 0.24), ankle_r=(30, -48, 0)),
        key(11, jab, at=(0, 0.845, 0.115), hips=(8, -50, 0), chest=(7, -22, -1)),
        key(17, at=(0, 0.835, 0.04), chest=(9, 0, 0), hand_l=(-0.07, -0.02, 0.28), elbow_l=(0.4, -1, -0.1),
            ankle_r=(18, -48, 0)),
        key(24, STANCE), rate=60)


def _kick() -> Clip:
    """A roundhouse with the rear leg, pivoting on the ball of the front foot."""
    return keyed_clip(
        "kick", key(0, STANCE),
        key(3, at=(0.02, 0.82, 0.07), hips=(8, -40, 0), chest=(10, 14, 0), ankle_r=(40, -42, 0),
            hand_r=(0.1, -0.02, 0.3)),
        key(9, at=(0.1, 0.93, 0.24), hips=(-8, 25, -20), chest=(10, -8, 4), ankle_l=(14, 45, 0),
            foot_r=(-0.46, 0.7, 0.22), ankle_r=(30, -60, -55), hand_l=(-0.06, 0.02, 0.24), hand_r=(-0.12, -0.18, 0.25)),
        key(13, at=(0.08, 0.94, 0.3), hips=(-10, 68, -42), chest=(14, -36, 10), head=(6, 12, -10), ankle_l=(16, 90, 0),
            foot_r=(-0.03, 1.1, 1.33), ankle_r=(-8, 20, -80), hand_l=(-0.1, 0.08, 0.24), hand_r=(-0.3, -0.34, -0.18),
            elbow_r=(-0.5, 0.1, -1)),
        key(17, at=(0.08, 0.94, 0.31), hips=(-10, 76, -44), chest=(14, -40, 10), ankle_l=(16, 94, 0),
            foot_r=(0.14, 1.09, 1.33), ankle_r=(-6, 30, -82), hand_r=(-0.28, -0.33, -0.25)),
        key(24, at=(0.09, 0.92, 0.24), hips=(-6, 30, -22), chest=(10, -18, 4), ankle_l=(12, 50, 0),
            foot_r=(-0.36, 0.62, 0.32), ankle_r=(35, -45, -50), hand_r=(-0.12, -0.25, 0.15),
            elbow_r=(-0.5, -0.7, -0.6)),
        key(31, FEET | FISTS, at=(0.01, 0.83, 0.05), hips=(6, -34, 0), ankle_r=(32, -46, 0)),
        key(34, at=(0, 0.815, -0.01), chest=(12, 2, 0), ankle_r=(14, -48, 0)),
        key(40, STANCE), rate=60)


def _crouch_punch() -> Clip:
    jab: Controls = {"hand_l": (0.01, 0.04, 0.54), "elbow_l": (1, -0.7, 0), "wrist_l": (0, 40, 0)}
    return keyed_clip(
        "crouch_punch", key(0, CROUCH),
        key(3, at=(0.01, 0.48, -0.065), chest=(22, 12, -9), hand_l=(-0.06, -0.07, 0.22), elbow_l=(0.3, -1, -0.1)),
        key(7, jab, at=(0.02, 0.52, 0.05), hips=(20, -40, -7), chest=(14, -22, 0), head=(8, -10, 3),
            hand_r=(0.08, 0.0, 0.23), ankle_r=(46, -42, 0)),
        key(10, jab, at=(0.02, 0.515, 0.06), hips=(20, -42, -7), chest=(15, -24, 0)),
        key(16, at=(0.01, 0.48, -0.02), chest=(23, 2, -7), hand_l=(-0.06, -0.05, 0.26), elbow_l=(0.4, -1, -0.1),
            ankle_r=(40, -42, 0)),
        key(22, CROUCH), rate=60)


def _crouch_kick() -> Clip:
    """The rear leg sweeps round at ankle height while the left hand takes the weight."""
    return keyed_clip(
        "crouch_kick", key(0, CROUCH),
        key(4, at=(0.04, 0.46, 0.04), hips=(28, -40, 0), chest=(24, 18, 0), hand_l=(0.08, -0.2, 0.22),
            ankle_r=(45, -50, 0)),
        key(9, at=(0.09, 0.39, 0.2), hips=(22, 15, -14), chest=(22, 4, -8), ankle_l=(28, 40, 0),
            foot_r=(-0.78, 0.06, 0.42), ankle_r=(10, -65, -45), hand_l=(0.14, -0.44, 0), elbow_l=(0.6, -0.2, -1)),
        key(11, foot_r=(-0.52, 0.06, 0.98), ankle_r=(6, -22, -60), ankle_l=(32, 60, 0)),
        key(13, at=(0.08, 0.34, 0.29), hips=(12, 62, -38), chest=(22, -22, -8), head=(8, 14, -10), ankle_l=(35, 78, 0),
            foot_r=(-0.08, 0.07, 1.24), ankle_r=(4, 14, -68), hand_l=(0.02, -0.5, -0.12), hand_r=(-0.12, -0.06, 0.3)),
        key(17, at=(0.08, 0.335, 0.3), hips=(12, 74, -40), chest=(22, -28, -8), ankle_l=(35, 88, 0),
            foot_r=(0.24, 0.07, 1.24), ankle_r=(4, 34, -68), hand_l=(0.0, -0.5, -0.14), hand_r=(-0.2, -0.1, 0.22)),
        key(26, at=(0.08, 0.41, 0.2), hips=(20, 22, -16), chest=(22, -8, -4), ankle_l=(26, 42, 0),
            foot_r=(-0.48, 0.07, 0.52), ankle_r=(20, -35, -30), hand_l=(0.12, -0.36, 0.1), elbow_l=(0.6, -0.4, -0.8)),
        key(35, FEET | FISTS, at=(0.02, 0.46, -0.02), hips=(26, -30, 0), ankle_r=(42, -42, 0)),
        key(42, CROUCH), rate=60)


def _jump_kick() -> Clip:
    flying: Controls = {
        "at": (0, 0.95, 0.08), "hips": (-26, -48, 18), "chest": (26, 14, -6), "head": (18, -8, 0),
        "foot_l": (0.0, 0.52, 1.13), "ankle_l": (-22, -10, 25), "foot_r": (-0.08, 0.52, 0.06), "ankle_r": (70, -35, 0),
        "hand_l": (0.2, -0.24, 0.36), "hand_r": (0.04, 0.02, 0.24),
    }
    return keyed_clip(
        "jump_kick", key(0, TUCK),
        key(4, hips=(-6, -30, 6), chest=(26, 4, 0), foot_l=(0.08, 0.72, 0.4), ankle_l=(5, -5, 8),
            hand_l=(-0.1, -0.02, 0.24)),
        key(8, flying), key(18, flying, hips=(-29, -52, 20), foot_l=(0.0, 0.49, 1.12)),
        key(25, TUCK, chest=(12, 0, 0), foot_l=(0.11, 0.34, 0.42), foot_r=(-0.18, 0.24, -0.1)),
        key(32, STANCE), rate=60)


def _fireball() -> Clip:
    """Gathers at the rear hip, then thrusts both hands from a deep lunge."""
    thrust: Controls = {
        "at": (0, 0.74, 0.17), "hips": (14, -14, 0), "chest": (8, 10, 0), "head": (2, 0, 0), "ankle_r": (42, -30, 0),
        "hand_l": (-0.125, 0.02, 0.525), "elbow_l": (1, -0.6, 0), "wrist_l": (0, 20, -35),
        "hand_r": (0.19, -0.05, 0.51), "elbow_r": (-0.6, -1, 0), "wrist_r": (0, -20, -35),
    }
    return keyed_clip(
        "fireball", key(0, STANCE),
        key(3, hand_l=(-0.24, -0.17, 0.12), elbow_l=(0.3, -1, 0.5)),
        key(6, at=(-0.02, 0.79, -0.1), hips=(6, -58, 0), chest=(14, -28, 0), head=(8, -18, 0), ankle_r=(4, -48, 0),
            hand_l=(-0.26, -0.24, -0.22), elbow_l=(-0.5, -0.6, 1), hand_r=(-0.12, -0.37, 0.02), elbow_r=(0.4, 0, -1),
            wrist_r=(0, -50, -20)),
        key(9, at=(-0.02, 0.76, -0.11), hips=(7, -62, 0), chest=(16, -34, 0), hand_l=(-0.24, -0.24, -0.27),
            hand_r=(-0.11, -0.36, -0.02), elbow_l=(-0.5, -0.6, 1), elbow_r=(0.4, 0, -1)),
        key(12, hand_l=(-0.24, -0.19, 0.2), elbow_l=(0.6, -1, 0.2), hand_r=(0.02, -0.26, 0.26),
            elbow_r=(-0.4, -0.6, -1), ankle_r=(26, -38, 0)),
        key(14, thrust), key(18, thrust, at=(0, 0.725, 0.2), chest=(12, 12, 0)),
        key(30, thrust, at=(0, 0.74, 0.16), hand_l=(-0.12, 0.0, 0.48), hand_r=(0.18, -0.05, 0.48)),
        key(46, STANCE), rate=60)


def _uppercut() -> Clip:
    """Coils low, drives the rear fist up through the target, and twists on in the air."""
    return keyed_clip(
        "uppercut", key(0, STANCE),
        key(4, at=(0, 0.63, 0.07), hips=(22, -44, 0), chest=(20, -12, 8), hand_r=(-0.03, -0.3, 0.14),
            elbow_r=(-0.3, -0.3, -1), wrist_r=(0, -50, 0), ankle_r=(32, -44, 0)),
        key(7, at=(0.02, 0.76, 0.22), hips=(14, 6, 0), chest=(10, 20, -4), hand_r=(0.1, -0.08, 0.43),
            elbow_r=(-0.2, -1, 0.1), hand_l=(0.02, -0.2, 0.16), ankle_r=(55, -15, 0)),
        key(10, at=(0.03, 0.97, 0.26), hips=(2, 35, -3), chest=(0, 22, -10), head=(-14, 14, 0),
            hand_r=(0.03, 0.34, 0.34), elbow_r=(-0.3, -0.5, 1), hand_l=(0.1, -0.32, -0.02), elbow_l=(0.3, -0.4, -1),
            ankle_l=(40, 15, 0), foot_r=(-0.1, 0.22, 0.16), ankle_r=(60, 5, 0)),
        key(15, at=(0.03, 1.04, 0.22), hips=(-2, 55, -5), chest=(-8, 22, -12), head=(-24, 30, -6),
            hand_r=(0.0, 0.53, 0.1), elbow_r=(-0.6, 0, 1), foot_l=(0.07, 0.06, 0.12), ankle_l=(65, 45, 0),
            foot_r=(0.1, 0.52, 0.46), ankle_r=(50, 35, 0)),
        key(25, at=(0.02, 1.03, 0.16), hips=(0, 72, -3), chest=(-5, 18, -10), head=(-14, 44, -4),
            hand_r=(0.02, 0.52, 0.04), elbow_r=(-0.6, 0, 1), hand_l=(0.06, -0.34, -0.1), elbow_l=(0, -0.4, -1),
            foot_l=(0.07, 0.09, 0.06), ankle_l=(60, 60, 0), foot_r=(0.16, 0.48, 0.36), ankle_r=(50, 55, 0)),
        key(34, at=(0, 0.96, 0.05), hips=(4, 0, 0), chest=(6, 8, 0), head=(10, 4, 0), hand_r=(-0.04, 0.16, 0.3),
            elbow_r=(-0.6, -1, 0.3), hand_l=(0.1, -0.14, 0.26), foot_l=(0.12, 0.06, 0.32), ankle_l=(28, 5, 0),
            foot_r=(-0.18, 0.1, -0.1), ankle_r=(42, -25, 0)),
        key(38, FEET, at=(0, 0.83, 0.02)),
        key(42, at=(0, 0.66, 0), hips=(18, -36, 0), chest=(20, 0, 0), head=(18, -6, 0), hand_l=(-0.02, -0.18, 0.28),
            hand_r=(0.07, -0.16, 0.23), elbow_r=(-0.35, -1, -0.1)),
        key(54, STANCE), rate=60)


def attack_clips() -> list[Clip]:
    return [_punch(), _kick(), _crouch_punch(), _crouch_kick(), _jump_kick(), _fireball(), _uppercut()]
