"""Skeletons and sampled clips, in glTF's axes: +Y up, +Z forward, +X to the model's left."""
from dataclasses import dataclass, field
from math import radians
from typing import Callable, Optional, Sequence

from mathutils import Euler, Matrix, Quaternion, Vector

SIDES = (("_l", 1), ("_r", -1))


def turn(pitch: float = 0, yaw: float = 0, roll: float = 0) -> Quaternion:
    """A rotation in degrees. Positive angles lean forward, turn left and lean right."""
    return Euler((radians(pitch), radians(yaw), radians(roll)), "ZXY").to_quaternion()


@dataclass
class Joint:
    """A joint at rest: `position` and `rotation` are in model space, `offset` and `local_rotation` in its parent's."""
    parent: Optional[str]
    position: Vector
    rotation: Quaternion
    offset: Vector
    local_rotation: Quaternion

    def matrix(self) -> Matrix:
        return Matrix.LocRotScale(self.position, self.rotation, None)


class Skeleton(dict[str, Joint]):
    """Joints by name, parents first."""

    def add(self, name: str, parent: Optional[str], position: Sequence[float],
            rotation: Optional[Quaternion] = None) -> None:
        """Adds a joint, placed in model space."""
        rotation = rotation or Quaternion()
        to_parent = self[parent].rotation.inverted() if parent else Quaternion()
        offset = to_parent @ (Vector(position) - (self[parent].position if parent else Vector()))
        self[name] = Joint(parent, Vector(position), rotation, offset, to_parent @ rotation)


@dataclass
class Pose:
    """Local transforms of the joints that are not at rest."""
    skeleton: Skeleton
    rotations: dict[str, Quaternion] = field(default_factory=dict)
    offsets: dict[str, Vector] = field(default_factory=dict)

    def local_rotation(self, name: str) -> Quaternion:
        return self.rotations.get(name, self.skeleton[name].local_rotation)

    def offset(self, name: str) -> Vector:
        return self.offsets.get(name, self.skeleton[name].offset)

    def rotation(self, name: Optional[str]) -> Quaternion:
        """The joint's rotation in model space."""
        return self.rotation(self.skeleton[name].parent) @ self.local_rotation(name) if name else Quaternion()

    def position(self, name: Optional[str]) -> Vector:
        """The joint's position in model space."""
        position = Vector()
        while name:
            position = self.offset(name) + self.local_rotation(name) @ position
            name = self.skeleton[name].parent
        return position

    def bend(self, name: str, rotation: Quaternion) -> None:
        """Turns a joint from rest, about its own axes."""
        self.rotations[name] = self.skeleton[name].local_rotation @ rotation

    def orient(self, name: str, rotation: Quaternion) -> None:
        """Sets a joint's rotation in model space."""
        self.rotations[name] = self.rotation(self.skeleton[name].parent).inverted() @ rotation

    def shift(self, name: str, by: Sequence[float]) -> None:
        """Moves a joint from rest, along its parent's axes."""
        self.offsets[name] = self.skeleton[name].offset + Vector(by)


@dataclass
class Clip:
    """Evenly spaced poses, the first at time 0 and the last at `seconds`."""
    name: str
    seconds: float
    poses: list[Pose]


def sample_clip(name: str, seconds: float, pose_at: Callable[[float], Pose], rate: int = 30) -> Clip:
    """Samples `pose_at` over phases from 0 to 1."""
    steps = round(seconds * rate)
    return Clip(name, seconds, [pose_at(step / steps) for step in range(steps + 1)])
