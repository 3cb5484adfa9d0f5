"""Forms that the folk share."""
from typing import Sequence

import numpy as np

from kit.curves import Array
from kit.surface import tube

Point = Sequence[float]


def sausage(start: Point, end: Point, radii: Sequence[float], sides: int = 10, squareness: float = 2.0) -> Array:
    """A closed tube whose radii are spread evenly from `start` to `end`."""
    first, last = np.array(start, dtype=float), np.array(end, dtype=float)
    along = (last - first) / np.linalg.norm(last - first)
    rows = [(*(first + (last - first) * i / (len(radii) - 1)), radius, radius) for i, radius in enumerate(radii)]
    caps = [[(*(point + along * sign * radius * out), radius * width, radius * width)
             for out, width in ((0.5, 0.75), (0.75, 0))]
            for point, sign, radius in ((first, -1, radii[0]), (last, 1, radii[-1]))]
    up = (0, 1, 0) if abs(along[2]) > 0.7 else (0, 0, 1)
    return tube([*caps[0][::-1], *rows, *caps[1]], sides, up=up, squareness=squareness)


def shoe(x: float, heel: float, toe: float, half_width: float, height: float, squareness: float = 2.8) -> Array:
    """Flat on the ground, and lower at the toe."""
    rows = [(0, 0.5, 0), (0.06, 0.42, 0.75), (0.3, 0.5, 0.9), (0.55, 0.42, 1), (0.75, 0.33, 1), (0.94, 0.26, 0.8),
            (1, 0.2, 0)]
    return tube([(x, height * rise, heel + (toe - heel) * share, half_width * width, height * rise * (width > 0))
                 for share, rise, width in rows], 10, squareness=squareness)
