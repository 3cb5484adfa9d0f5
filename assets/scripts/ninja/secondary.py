"""Secondary motion: the tails trail behind their knots, and keep out of the body and the floor.

A tail follows a filtered velocity, not a simulation, so loops close exactly and other clips end at rest.
"""
from dataclasses import dataclass

import numpy as np
from mathutils import Vector

from kit.curves import Array, smoothstep, wave
from kit.rig import Clip, Pose, turn
from ninja.skeleton import BAND_JOINTS, BAND_LINK, BAND_PITCH, SASH_JOINTS, SASH_LINK, SASH_PITCH


@dataclass(frozen=True)
class _Tail:
    anchor: str
    joints: tuple[str, ...]
    link: float
    pitch: float
    drag: float
    stiffness: float
    obstacles: tuple[tuple[str, str, float], ...]  # Capsules: two joints and a radius.


FLOOR = 0.045
TAILS = (
    _Tail("head", BAND_JOINTS, BAND_LINK, BAND_PITCH, 0.75, 0.9, (("spine", "neck", 0.16),)),
    _Tail("hips", SASH_JOINTS, SASH_LINK, SASH_PITCH, 0.22, 0.6,
          (("thigh_l", "shin_l", 0.135), ("thigh_r", "shin_r", 0.135))),
)


def _lagged(velocities: Array, step: float, lag: float, loops: bool) -> Array:
    """Filters velocities through a damped spring, which swings back a little after a stop."""
    ages = np.arange(round(0.8 / step)) * step
    response = np.exp(-ages / (2.4 * lag)) * np.sin(ages / lag + 0.2)
    count = len(velocities)
    frames = np.arange(count + 1)[:, None] - np.arange(len(ages))
    if loops:
        return np.einsum("a,fak->fk", response / response.sum(), velocities[frames % count])
    history = velocities[np.clip(frames, 0, count - 1)] * (frames > 0)[..., None]
    settle = smoothstep(0, 0.22, np.arange(count, -1, -1) * step)
    return np.einsum("a,fak->fk", response / response.sum(), history) * settle[:, None]


def _avoid(pose: Pose, tail: _Tail, start: Vector, direction: Vector) -> Vector:
    away = pose.rotation(tail.anchor) @ Vector((0, 0, -tail.pitch)).normalized()
    direction = (direction - away * min(direction.dot(away) + 0.1, 0)).normalized()
    tip = start + direction * tail.link
    for first, second, radius in tail.obstacles * 2:
        base = pose.position(first)
        axis = pose.position(second) - base
        nearest = base + axis * min(max((tip - base).dot(axis) / axis.length_squared, 0), 1)
        if (tip - nearest).length < radius:
            tip = nearest + (tip - nearest).normalized() * radius
    if tip.y < FLOOR:
        outward = start - pose.position("hips")
        outward = Vector((outward.x + 0.7, 0, outward.z)).normalized()
        tip += outward * 2 * (FLOOR - tip.y)
        tip.y = FLOOR
    return (tip - start).normalized()


def _swing(clip: Clip, tail: _Tail, loops: bool, travel: Vector) -> None:
    step = clip.seconds / (len(clip.poses) - 1)
    velocities = np.diff([pose.position(tail.joints[0]) for pose in clip.poses], axis=0) / step
    ripples = max(round(clip.seconds * (1 + 0.6 * travel.length)), 1)
    for index, joint in enumerate(tail.joints):
        lagged = _lagged(velocities, step, 0.055 + 0.025 * index, loops)
        for frame, pose in enumerate(clip.poses):
            gust = Vector(lagged[frame]) * Vector((1, 0.45, 1))
            air = -(gust / (1.2 + 0.35 * gust.length) + travel) * tail.drag
            phase = ripples * frame / (len(clip.poses) - 1) - 0.24 * index
            air += Vector((wave(phase + 0.3), wave(phase), 0)) * air.length * 0.11 * (index + 1)
            rest = pose.rotation(tail.anchor) @ turn(tail.pitch * 2) @ Vector((0, -1, 0))
            direction = (Vector((0, -1, 0)) + rest * tail.stiffness / (1 + index) + air).normalized()
            direction = _avoid(pose, tail, pose.position(joint), direction)
            rotation = pose.rotation(joint)
            pose.orient(joint, (rotation @ Vector((0, -1, 0))).rotation_difference(direction) @ rotation)


def swing_tails(clip: Clip, loops: bool, speed: float = 0.0) -> Clip:
    """Poses the tails of `clip`, which the game will carry along +Z at `speed`."""
    for tail in TAILS:
        _swing(clip, tail, loops, Vector((0, 0, speed)))
    return clip
