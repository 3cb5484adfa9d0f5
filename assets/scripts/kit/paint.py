"""Brushes for procedural textures. Colours are sRGB, from 0 to 1."""
from dataclasses import dataclass
from typing import Callable

import numpy as np

from kit.curves import Array, smoothstep


@dataclass
class Texels:
    """Where each texel of a part lies: `u` runs around it and `v` along it, from 0 to 1; `x`, `y`, `z` are metres."""
    u: Array
    v: Array
    x: Array
    y: Array
    z: Array

    def fill(self, colour: Array) -> Array:
        return np.ones((*self.u.shape, 3)) * np.array(colour)


Painter = Callable[[Texels], Array]


def plain(colour: Array) -> Painter:
    return lambda texels: texels.fill(colour)


def over(image: Array, colour: Array, coverage: Array) -> Array:
    return image + (np.array(colour) - image) * coverage[..., None]


def shade(image: Array, factor: Array) -> Array:
    return image * factor[..., None]


def inside(distance: Array, softness: float) -> Array:
    """Coverage of the region where `distance` is negative."""
    return smoothstep(softness, -softness, distance)


def stripes(phase: Array, width: float) -> Array:
    """Coverage of a soft line at every whole `phase`."""
    return smoothstep(width, width * 0.3, np.abs((phase + 0.5) % 1 - 0.5))
