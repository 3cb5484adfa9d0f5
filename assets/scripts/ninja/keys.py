"""Clips from key poses, timed in ticks of 1/60 s."""
from typing import Optional, Sequence

from kit.curves import Spline
from kit.rig import Clip, sample_clip
from ninja.controls import Controls, solve
from ninja.secondary import swing_tails

TICKS_PER_SECOND = 60
Key = tuple[int, Controls]


def key(tick: int, pose: Optional[Controls] = None, **controls: Sequence[float]) -> Key:
    """Sets the controls of `pose`, then those named."""
    return tick, (pose or {}) | controls


def _curve(control: str, keys: Sequence[Key]) -> Spline:
    """A foot stays planted through a key that leaves it out; any other control moves on through it."""
    rows = []
    value = keys[0][1][control]
    for tick, controls in keys:
        value = controls.get(control, value)
        if control in controls or control.startswith(("foot", "ankle")) or tick == keys[-1][0]:
            rows.append((tick, *value))
    return Spline(rows, ease_ends=True)


def keyed_clip(name: str, *keys: Key, rate: int = 30) -> Clip:
    """The first key is at tick 0 and sets every control."""
    curves = {control: _curve(control, keys) for control in keys[0][1]}
    ticks = keys[-1][0]
    clip = sample_clip(name, ticks / TICKS_PER_SECOND,
                       lambda phase: solve({control: curve(phase * ticks) for control, curve in curves.items()}), rate)
    return swing_tails(clip, loops=False)
