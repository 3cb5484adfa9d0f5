"""The loose ends of the headband and the sash."""
from typing import Sequence

import numpy as np

from kit.model import Part, chain
from kit.surface import tube
from ninja import textures
from ninja.skeleton import SKELETON


def tail_parts(joints: Sequence[str], link: float, half_width: float, spread: float) -> list[Part]:
    """Two ribbons of unequal length that part from a knot and share one chain of joints."""
    skin = chain(joints[0], *[(-link * (i - 0.4), -link * (i + 0.4), joint) for i, joint in enumerate(joints) if i])
    parts = []
    for sign, share in ((1, 1.0), (-1, 0.86)):
        length = link * len(joints) * share
        path = [(sign * (0.006 + spread * t ** 0.8), -length * t, 0, half_width * min(0.55 + 2 * t, 1), 0.004)
                for t in np.linspace(0, 0.93, 2 * len(joints))]
        path.append((sign * (spread + half_width), -length, 0, 0, 0))
        grid = tube(path, 4, up=(0.55 * sign, 0, 1))
        parts.append(Part(grid, textures.ACCENT, textures.tail(length), skin, SKELETON[joints[0]].matrix()))
    return parts
