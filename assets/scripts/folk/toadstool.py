"""A toadstool: half of it is head. It has one joint of spine, and no neck, collar bones or toes."""
import numpy as np

from folk.shapes import sausage, shoe
from kit.curves import Array
from kit.model import Material, Model, Part, chain, rigid
from kit.paint import Texels, inside, over, plain
from kit.rig import SIDES, Skeleton
from kit.surface import Profile, ellipsoid

FLESH = Material("flesh")
CREAM, RED, BLUE, BROWN = (0.96, 0.9, 0.76), (0.85, 0.16, 0.12), (0.2, 0.38, 0.7), (0.42, 0.26, 0.14)
ARM = ((0.14, 0.58, 0), (0.27, 0.56, 0), (0.39, 0.54, 0))
LEG = ((0.075, 0.35, 0), (0.075, 0.2, 0.005), (0.075, 0.06, 0))


def _skeleton() -> Skeleton:
    skeleton, parent = Skeleton(), None
    for name, y in (("ground", 0), ("bulb", 0.37), ("stalk", 0.45), ("cap", 0.64)):
        skeleton.add(name, parent, (0, y, 0))
        parent = name
    for side, sign in SIDES:
        for name, parent, places in (("shoot", "stalk", ARM), ("stem", "bulb", LEG)):
            for index, place in enumerate(places):
                skeleton.add(f"{name}_{index}{side}", parent, (place[0] * sign, place[1], place[2]))
                parent = f"{name}_{index}{side}"
    return skeleton


def _cap_paint(t: Texels) -> Array:
    image = over(t.fill(RED), CREAM, inside(t.y - 0.872, 0.004))
    for count, reach, radius in ((7, 0.27, 0.045), (4, 0.12, 0.04)):
        for angle in np.arange(count) * 2 * np.pi / count + reach:
            spot = np.hypot(t.x - reach * np.sin(angle), t.z - reach * np.cos(angle)) - radius
            image = over(image, 1.0, inside(spot, 0.004) * (t.y > 0.88))
    return image


def _face_paint(t: Texels) -> Array:
    front = t.z > 0
    image = over(t.fill(CREAM), 0.08, inside(np.hypot(np.abs(t.x) - 0.055, (t.y - 0.77) * 0.6) - 0.016, 0.003) * front)
    smile = np.maximum(np.abs(np.hypot(t.x, t.y - 0.75) - 0.045) - 0.004, t.y - 0.72)
    return over(image, (0.5, 0.15, 0.12), inside(smile, 0.002) * front)


def build_toadstool() -> Model:
    cap = Profile([(y, radius, radius, -radius) for y, radius in
                   ((0.85, 0), (0.855, 0.26), (0.875, 0.34), (0.93, 0.33), (1.02, 0.25), (1.08, 0.13), (1.1, 0))])
    head = Profile([(y, radius, radius, -radius) for y, radius in
                    ((0.61, 0), (0.64, 0.1), (0.7, 0.145), (0.78, 0.15), (0.87, 0.13))])
    body = Profile([(y, radius, radius * 0.85, radius * -0.85) for y, radius in
                    ((0.29, 0), (0.32, 0.12), (0.39, 0.155), (0.47, 0.15), (0.56, 0.135), (0.63, 0.09), (0.65, 0))])
    arm = chain("shoot_0_l", (0.24, 0.3, "shoot_1_l"), (0.37, 0.41, "shoot_2_l"), axis=0)
    leg = chain("stem_0_l", (0.24, 0.16, "stem_1_l"))
    parts = [
        Part(cap.grid(20), FLESH, _cap_paint, rigid("cap")),
        Part(head.grid(16), FLESH, _face_paint, rigid("cap"), detail=2),
        Part(body.grid(14), FLESH, plain(BLUE), chain("bulb", (0.38, 0.52, "stalk"))),
        Part(sausage(ARM[0], ARM[2], (0.042, 0.038, 0.034, 0.033, 0.033, 0.03)), FLESH, plain(CREAM), arm,
             mirrored=True),
        Part(ellipsoid((0.43, 0.535, 0), (0.055, 0.042, 0.05)), FLESH, plain(CREAM), rigid("shoot_2_l"), mirrored=True),
        Part(sausage(LEG[0], LEG[2], (0.06, 0.052, 0.045, 0.042, 0.04, 0.038)), FLESH, plain(CREAM), leg,
             mirrored=True),
        Part(shoe(0.075, -0.06, 0.14, 0.055, 0.1), FLESH, plain(BROWN), rigid("stem_2_l"), mirrored=True),
    ]
    return Model("toadstool", parts, _skeleton(), shadow_reach=0.08)
