"""The ninja's painters. Cloth is grey, so that a material's colour dyes it."""
import numpy as np

from kit.curves import Array, bump, smoothstep, wave
from kit.model import Material
from kit.paint import Painter, Texels, inside, over, shade, stripes

GI = Material("gi", (0.075, 0.15, 0.48))
ACCENT = Material("accent", (0.85, 0.045, 0.035))
BODY = Material("body")

SKIN = (0.95, 0.72, 0.55)
LINEN = (0.93, 0.9, 0.82)
LEATHER = (0.2, 0.2, 0.25)
INK = (0.07, 0.05, 0.06)


def _folds(t: Texels, count: int, lean: float) -> Array:
    """Uneven creases that run along a closed part, from -1 to 1."""
    phase = t.u * count + 0.3 * wave(t.u * 3 + t.v * 0.9) + lean * t.v
    return 0.7 * wave(phase) + 0.3 * wave(2 * phase + 0.1)


def jacket(t: Texels) -> Array:
    gathered = bump(t.y, 1.04, 0.13)
    image = shade(t.fill(0.84), 1 + 0.13 * gathered * _folds(t, 13, 1.0))
    image = shade(image, 1 - 0.2 * stripes(t.u * 2 + 0.5, 0.012))
    undershirt = inside(np.abs(t.x) - (t.y - 1.2) * 0.42, 0.004) * (t.z > 0)
    image = over(image, 0.3, undershirt)
    # The crest on the back: a four-pointed throwing star in a ring.
    dx, dy = t.x, t.y - 1.29
    radius = np.hypot(dx, dy)
    star = inside(np.abs(dx) ** 0.62 + np.abs(dy) ** 0.62 - 0.068 ** 0.62, 0.005) * inside(0.009 - radius, 0.002)
    back = t.z < 0
    image = over(image, 0.45, inside(radius - 0.078, 0.002) * back)
    return over(image, 1.0, np.maximum(star, inside(np.abs(radius - 0.078) - 0.005, 0.002)) * back)


def skirt(t: Texels) -> Array:
    image = shade(t.fill(0.84), 1 + 0.1 * _folds(t, 11, 0.3))
    image = over(image, 1.0, inside(t.y - 0.875, 0.003))
    image = over(image, 0.4, stripes(t.u * 2 + 0.5, 0.016) * inside(t.y - 0.96, 0.02))
    return over(image, 0.55, inside(t.y - 0.853, 0.002) * inside(t.v - 0.47, 0.02))


def sleeve(t: Texels) -> Array:
    creases = wave(t.y * 16 + 0.6 * wave(t.u + 0.1)) * bump(t.y, -0.1, 0.06)
    image = shade(t.fill(0.84), 1 + 0.07 * creases)
    image = over(image, 1.0, inside(t.y + 0.15, 0.002))
    return shade(image, 1 - 0.3 * bump(t.y, -0.149, 0.004))


def trousers(t: Texels) -> Array:
    gathered = bump(t.y, 0.36, 0.12) + 0.35 * bump(t.y, 0.7, 0.2)
    image = shade(t.fill(0.68), 1 + 0.19 * gathered * _folds(t, 8, 1.6))
    return shade(image, 1 - 0.22 * stripes(t.u + 0.25, 0.012))


def hood(t: Texels) -> Array:
    return shade(t.fill(0.76), 1 - 0.25 * bump(t.x, 0, 0.003))


def mask(t: Texels) -> Array:
    drape = wave((t.y - 5.5 * t.x ** 2) * 30)
    image = shade(t.fill(0.72), 1 + 0.08 * drape * smoothstep(1.6, 1.57, t.y))
    return over(image, 0.95, smoothstep(0.88, 0.91, t.v) * (t.z > 0))


def cowl(t: Texels) -> Array:
    return shade(t.fill(0.7), 1 + 0.15 * wave(t.v * 3 + 0.5 * wave(t.u + 0.25)))


def ribbon(t: Texels) -> Array:
    """A strip with a row of stitches along each edge."""
    return shade(t.fill(1.0), 1 - 0.16 * stripes(t.u * 4 + 0.5, 0.1))


def wound_cloth(t: Texels) -> Array:
    return shade(t.fill(0.97), 1 - 0.24 * stripes(t.v * 3 + 0.3 * wave(t.u * 2), 0.16))


def face(t: Texels) -> Array:
    x, y = np.abs(t.x) - 0.041, t.y - 1.631
    soft = 0.0007
    image = shade(t.fill(SKIN), 1.12 - 0.14 * bump(x, -0.012, 0.022) * bump(y, 0.008, 0.014))
    arch = 1 - (x / 0.0235) ** 2
    upper = np.minimum(0.15 * x + 0.016 * arch, 0.0085 + 0.27 * x)
    lower = 0.15 * x - 0.0115 * arch
    eye = inside(np.maximum(y - upper, lower - y), soft)
    outline = np.maximum(np.maximum(y - upper - 0.0034, lower - y - 0.0012), np.abs(x - 0.001) - 0.027)
    image = over(image, INK, inside(outline, soft))
    image = over(image, 1.25, eye)
    iris = np.hypot(x + 0.003, y - 0.001)
    for colour, radius in ((INK, 0.0104), ((0.5, 0.27, 0.1), 0.0088), (INK, 0.0052)):
        image = over(image, colour, eye * inside(iris - radius, soft))
    glint = np.hypot(np.abs(t.x - 0.0035) - 0.038, y - 0.003)
    image = over(image, 1.3, eye * inside(glint - 0.0022, soft))
    brow = np.abs(y - 0.0205 - 0.3 * x + 2.5 * x * x) - (0.0042 - 0.06 * x)
    return over(image, INK, inside(np.maximum(brow, np.abs(x - 0.001) - 0.03), soft))


def _bandage(t: Texels, pitch: float) -> Array:
    """Linen wound in a spiral, each turn shadowing the next."""
    phase = t.y / pitch + 0.55 * wave(t.u + 0.1)
    return shade(t.fill(LINEN), (1 - 0.1 * (phase % 1)) * (1 - 0.25 * stripes(phase, 0.11)))


def arm(t: Texels) -> Array:
    image = over(t.fill(SKIN), (0.88, 0.58, 0.45), 0.6 * bump(t.y, -0.28, 0.03) * smoothstep(0, -0.04, t.z))
    image = over(image, _bandage(t, 0.03), inside(t.y + 0.335, 0.002))
    return over(image, LEATHER, inside(t.y + 0.515, 0.002))


def glove(t: Texels) -> Array:
    plate = np.maximum(np.abs(t.y + 0.06) - 0.026, np.abs(t.z) - 0.032)
    return over(t.fill(LEATHER), (0.55, 0.58, 0.65), inside(plate, 0.003) * (t.x > 0.01))


def finger(t: Texels) -> Array:
    return over(t.fill(np.array(SKIN) * 1.08), LEATHER, inside(t.v - 0.24, 0.02))


def shin(t: Texels) -> Array:
    ties = np.maximum(stripes(t.y / 0.11 + t.u, 0.07), stripes(t.y / 0.11 - t.u, 0.07))
    return over(_bandage(t, 0.036), LEATHER, np.maximum(0.9 * ties, inside(t.y - 0.115, 0.002)))


def tabi(t: Texels) -> Array:
    split = bump(t.x, -0.014, 0.003) * smoothstep(0.13, 0.15, t.z)
    image = shade(t.fill(LEATHER), 1 + 0.35 * smoothstep(0.03, 0.07, t.y) - 0.7 * split)
    return over(image, (0.66, 0.56, 0.4), inside(t.y - 0.013, 0.002))


def tail(length: float) -> Painter:
    """A ribbon with two dark bars near its end."""
    def paint(t: Texels) -> Array:
        bars = bump(t.y, 0.05 - length, 0.005) + bump(t.y, 0.068 - length, 0.005)
        return shade(t.fill(1.0), 1 - 0.5 * bars)
    return paint
