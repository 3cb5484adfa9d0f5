"""Interpolation."""
from typing import Any, Sequence

import numpy as np

Array = Any  # A NumPy array, or a number that broadcasts against one.


def smoothstep(start: Array, end: Array, value: Array) -> Array:
    """Eases from 0 at `start` to 1 at `end`; `end` may be the smaller."""
    t = np.clip((value - start) / (end - start), 0.0, 1.0)
    return t * t * (3 - 2 * t)


def bump(value: Array, centre: Array, width: float) -> Array:
    """A bell curve that is 1 at `centre`."""
    return np.exp(-((value - centre) / width) ** 2)


def wave(phase: Array) -> Array:
    """A sine whose period is 1."""
    return np.sin(2 * np.pi * phase)


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


class Spline:
    """A cubic through rows of (time, values...) that never overshoots, so equal neighbours hold still."""

    def __init__(self, rows: Sequence[Sequence[float]], ease_ends: bool = False) -> None:
        table = np.array(rows, dtype=float)
        table = table[table[:, 0].argsort()]
        self.times, self.values = table[:, 0], table[:, 1:]
        secants = np.diff(self.values, axis=0) / np.diff(self.times)[:, None]
        before, after = secants[:-1], secants[1:]
        monotone = before * after > 0
        self.slopes = np.zeros_like(self.values)
        self.slopes[1:-1] = np.where(monotone, 2 * before * after / np.where(monotone, before + after, 1), 0)
        if not ease_ends:
            self.slopes[0], self.slopes[-1] = secants[0], secants[-1]

    def __call__(self, time: float) -> Array:
        i = int(np.clip(np.searchsorted(self.times, time) - 1, 0, len(self.times) - 2))
        span = self.times[i + 1] - self.times[i]
        t = min(max((time - self.times[i]) / span, 0.0), 1.0)
        return hermite(self.values[i], self.slopes[i] * span, self.values[i + 1], self.slopes[i + 1] * span, t)


def hermite(start: Array, start_slope: Array, end: Array, end_slope: Array, t: float) -> Array:
    return start + (end - start) * t * t * (3 - 2 * t) + t * (1 - t) * (start_slope * (1 - t) - end_slope * t)
