"""A model as a list of painted, weighted parts."""
from dataclasses import dataclass, field
from typing import Callable, Optional, Sequence

import numpy as np
from mathutils import Matrix

from kit.curves import Array, smoothstep
from kit.paint import Painter
from kit.rig import Clip, Skeleton
from kit.surface import face_normals, smooth_normals, triangulate

Weights = dict[str, float]
Skin = Callable[[Array], Weights]


@dataclass(frozen=True)
class Material:
    """Colours are linear."""
    name: str
    colour: tuple[float, float, float] = (1, 1, 1)
    emissive: tuple[float, float, float] = (0, 0, 0)
    roughness: float = 0.85


@dataclass
class Part:
    """`paint` and `skin` see the grid's own coordinates; `place` takes those to model space."""
    grid: Array
    material: Material
    paint: Painter
    skin: Optional[Skin] = None
    place: Matrix = field(default_factory=Matrix)
    mirrored: bool = False  # Adds a copy on the right, with the same texels and the `_r` joints.
    faceted: bool = False
    detail: float = 1.0  # Relative texel density.

    def placed(self) -> Array:
        matrix = np.array(self.place)
        return self.grid @ matrix[:3, :3].T + matrix[:3, 3]


@dataclass(frozen=True)
class Collider:
    """A capsule between two points in a joint's space."""
    joint: str
    start: tuple[float, float, float]
    end: tuple[float, float, float]
    radius: float


@dataclass(frozen=True)
class Spring:
    """Joints that swing; the last only marks the tip of the one before."""
    name: str
    joints: tuple[str, ...]
    stiffness: float
    drag: float
    colliders: tuple[Collider, ...]


@dataclass
class Model:
    name: str
    parts: list[Part]
    skeleton: Skeleton = field(default_factory=Skeleton)
    clips: list[Clip] = field(default_factory=list)
    texture_size: int = 256
    shadow_reach: float = 0.2  # Metres within which surfaces shade each other in the texture; 0 bakes no light.
    springs: tuple[Spring, ...] = ()


@dataclass
class Mesh:
    points: Array
    normals: Array
    uvs: Array
    weights: list[Weights]
    triangles: Array


def rigid(joint: str) -> Skin:
    return lambda point: {joint: 1.0}


def mix_weights(start: Weights, end: Weights, amount: float) -> Weights:
    return {joint: start.get(joint, 0) * (1 - amount) + end.get(joint, 0) * amount for joint in start | end}


def chain(first: str, *links: tuple[float, float, str], axis: int = 1) -> Skin:
    """Starts on `first`; each link of (start, end, joint) fades to its joint over that range of one coordinate."""
    def skin(point: Array) -> Weights:
        weights = {first: 1.0}
        for start, end, joint in links:
            weights = mix_weights(weights, {joint: 1.0}, smoothstep(start, end, point[axis]))
        return weights
    return skin


def meshes_of(part: Part, uvs: Optional[Array] = None) -> Sequence[Mesh]:
    """The part's triangles in model space, followed by their mirror image if it has one."""
    grid = part.placed()
    points, triangles = grid.reshape(-1, 3), triangulate(grid)
    uvs = np.zeros((len(points), 2)) if uvs is None else uvs.reshape(-1, 2)
    weights = [part.skin(point) if part.skin else {} for point in part.grid.reshape(-1, 3)]
    if part.faceted:
        source = triangles.reshape(-1)
        faces = face_normals(points, triangles)
        normals = np.repeat(faces / np.linalg.norm(faces, axis=1, keepdims=True), 3, axis=0)
        indices = np.arange(len(source))
    else:
        source, indices = np.unique(triangles, return_inverse=True)
        normals = smooth_normals(points, triangles)[source]
    mesh = Mesh(points[source], normals, uvs[source], [weights[i] for i in source], indices.reshape(-1, 3))
    return [mesh, _mirror(mesh)] if part.mirrored else [mesh]


def _mirror(mesh: Mesh) -> Mesh:
    flip = np.array([-1, 1, 1])
    weights = [{joint[:-2] + "_r" if joint.endswith("_l") else joint: weight for joint, weight in vertex.items()}
               for vertex in mesh.weights]
    return Mesh(mesh.points * flip, mesh.normals * flip, mesh.uvs, weights, mesh.triangles[:, ::-1])
