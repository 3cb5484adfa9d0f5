"""Surfaces as grids of points (rows, columns, xyz). A closed grid repeats its first column at the end."""
from typing import Sequence

import numpy as np

from kit.curves import Array, Spline, unit


def circle(sides: int) -> Array:
    """Angles from the back (-pi) through the front (0) to the back again."""
    return np.linspace(-np.pi, np.pi, sides + 1)


def _squared(value: Array, squareness: float) -> Array:
    value = np.round(value, 9)
    return np.sign(value) * np.abs(value) ** (2 / squareness)


class Profile:
    """An upright form given by sections of (y, half width, front z, back z, centre x)."""

    def __init__(self, sections: Sequence[Sequence[float]], squareness: float = 2.0) -> None:
        self.heights = [section[0] for section in sections]
        self.spline = Spline([(*section, 0.0)[:5] for section in sections])
        self.squareness = squareness

    def point(self, angle: float, y: float, inflate: float = 0.0) -> Array:
        width, front, back, centre = self.spline(y)
        x = centre + (width + inflate) * _squared(np.sin(angle), self.squareness)
        z = (front + back) / 2 + ((front - back) / 2 + inflate) * _squared(np.cos(angle), self.squareness)
        return np.array([x, y, z])

    def grid(self, sides: int) -> Array:
        """One ring for each section."""
        return self.band(sides, [(y, 0.0) for y in self.heights])

    def band(self, sides: int, rings: Sequence[tuple[float, float]]) -> Array:
        """Rings of (y, distance from the surface)."""
        return np.array([[self.point(angle, y, inflate) for angle in circle(sides)] for y, inflate in rings])


def tube(path: Sequence[Sequence[float]], sides: int, up: Array = (0, 1, 0), squareness: float = 2.0) -> Array:
    """Sweeps an ellipse along rows of (x, y, z, half width, half height). `up` is one direction, or one a row."""
    rows = np.array(path, dtype=float)
    centres = rows[:, :3]
    tangents = unit(np.gradient(centres, axis=0))
    across = unit(np.cross(np.array(up, dtype=float), tangents))
    above = np.cross(tangents, across)
    sines, cosines = _squared([np.sin(circle(sides)), np.cos(circle(sides))], squareness)[:, None, :, None]
    return centres[:, None] + (across * rows[:, 3:4])[:, None] * sines + (above * rows[:, 4:5])[:, None] * cosines


def ellipsoid(centre: Sequence[float], radii: Sequence[float], sides: int = 8, rings: int = 5) -> Array:
    """Its poles lie along Z."""
    path = [(0, 0, -np.cos(angle), np.sin(angle), np.sin(angle)) for angle in np.linspace(0, np.pi, rings + 1)]
    return tube(path, sides) * np.array(radii) + np.array(centre)


def triangulate(grid: Array) -> Array:
    """Outward-facing triangles that index the flattened grid, without those that collapse at a pole."""
    rows, columns = grid.shape[:2]
    points = grid.reshape(-1, 3) - grid.mean(axis=(0, 1))
    found = []
    for row in range(rows - 1):
        for column in range(columns - 1):
            a = row * columns + column
            b, c, d = a + 1, a + columns + 1, a + columns
            # Mirrored diagonals keep a symmetric form symmetric.
            found += [(a, b, c), (a, c, d)] if column < columns // 2 else [(a, b, d), (b, c, d)]
    triangles = np.array(found)
    normals = face_normals(points, triangles)
    volume = np.sum(normals * points[triangles[:, 0]])
    triangles = triangles[np.linalg.norm(normals, axis=1) > 1e-10]
    return triangles if volume >= 0 else triangles[:, ::-1]


def face_normals(points: Array, triangles: Array) -> Array:
    """Each is as long as twice its triangle's area."""
    a, b, c = points[triangles.T]
    return np.cross(b - a, c - a)


def smooth_normals(points: Array, triangles: Array) -> Array:
    """Vertex normals that are continuous across seams and poles."""
    _, welded = np.unique(np.round(points, 6) + 0.0, axis=0, return_inverse=True)
    welded = welded.reshape(-1)
    sums = np.zeros_like(points)
    faces = face_normals(points, triangles)
    faces /= np.sqrt(np.linalg.norm(faces, axis=1, keepdims=True))
    for corner in triangles.T:
        np.add.at(sums, welded[corner], faces)
    return unit(sums[welded])
