"""An ogre: long heavy arms in an A, short legs, a spine of three joints, twist joints in the forearms, and a plait."""
import numpy as np

from folk.shapes import sausage, shoe
from kit.curves import Array, smoothstep
from kit.model import Material, Model, Part, chain, rigid
from kit.paint import Texels, inside, over, plain
from kit.rig import SIDES, Skeleton
from kit.surface import Profile, ellipsoid

HIDE = Material("hide")
GREEN, PALE, LEATHER, IVORY = (0.42, 0.56, 0.27), (0.68, 0.72, 0.45), (0.4, 0.23, 0.13), (0.95, 0.92, 0.8)
SHOULDER, ELBOW, WRIST = np.array([(0.52, 1.68, 0), (0.9, 1.38, -0.02), (1.28, 1.08, 0)])
ALONG = (WRIST - SHOULDER) / np.linalg.norm(WRIST - SHOULDER)
HIP, KNEE, ANKLE = np.array([(0.22, 0.78, 0), (0.23, 0.44, 0.02), (0.24, 0.13, 0)])
PLAIT = np.array([(0, 2.08, 0.13), (0, 2.17, -0.1), (0, 2.1, -0.33), (0, 1.92, -0.48)])


def _skeleton() -> Skeleton:
    skeleton, parent = Skeleton(), None
    for name, y, z in (("root", 0, 0), ("pelvis", 0.84, 0), ("belly", 1.02, 0), ("ribs", 1.26, 0), ("withers", 1.5, 0),
                       ("neck", 1.78, 0.08), ("head", 1.86, 0.16)):
        skeleton.add(name, parent, (0, y, z))
        parent = name
    for side, sign in SIDES:
        for name, above, place in (
                ("clavicle", "withers", (0.14, 1.68, 0)), ("arm", "clavicle" + side, SHOULDER),
                ("elbow", "arm" + side, ELBOW), ("elbow_twist", "elbow" + side, (ELBOW + WRIST) / 2),
                ("wrist", "elbow" + side, WRIST), ("hip", "pelvis", HIP), ("knee", "hip" + side, KNEE),
                ("ankle", "knee" + side, ANKLE), ("ball", "ankle" + side, (0.24, 0.04, 0.2))):
            skeleton.add(name + side, above, (place[0] * sign, place[1], place[2]))
    for index, above in enumerate(("head", "plait_1", "plait_2")):
        skeleton.add(f"plait_{index + 1}", above, PLAIT[index])
    return skeleton


def _torso_paint(t: Texels) -> Array:
    belly = inside(np.hypot(t.x, (t.y - 1.25) * 0.8) - 0.27, 0.04) * (t.z > 0)
    image = over(over(t.fill(GREEN), PALE, belly), LEATHER, smoothstep(0.95, 0.94, t.y))
    return over(image, (0.2, 0.12, 0.08), inside(np.abs(t.y - 0.95) - 0.04, 0.005))


def _face_paint(t: Texels) -> Array:
    front = t.z > 0.25
    image = over(t.fill(GREEN), (0.15, 0.08, 0.06), inside(np.hypot(t.x / 5, t.y - 1.87) - 0.018, 0.004) * front)
    return over(image, (0.2, 0.28, 0.12), inside(np.abs(t.y - 2.03 - np.abs(t.x) * 0.25) - 0.014, 0.004) * front)


def _head_parts() -> list[Part]:
    head = rigid("head")
    plait = [Part(sausage(PLAIT[index], PLAIT[index + 1], (0.045, 0.07 - 0.008 * index, 0.04), 8), HIDE,
                  plain((0.75, 0.2, 0.08)), rigid(f"plait_{index + 1}")) for index in range(3)]
    return [
        *plait,
        Part(ellipsoid((0, 1.95, 0.2), (0.19, 0.19, 0.2), 14, 9), HIDE, _face_paint, head, detail=2.5),
        Part(ellipsoid((0, 1.95, 0.4), (0.05, 0.035, 0.04)), HIDE, plain(GREEN), head),
        Part(ellipsoid((0.07, 2.0, 0.37), (0.028, 0.022, 0.02)), HIDE, plain((1, 0.85, 0.2)), head, mirrored=True),
        Part(sausage((0.08, 1.85, 0.36), (0.11, 1.95, 0.41), (0.024, 0.02, 0.005), 6), HIDE, plain(IVORY), head,
             mirrored=True),
        Part(sausage((0.17, 1.98, 0.16), (0.31, 2.06, 0.1), (0.05, 0.04, 0.008), 6), HIDE, plain(GREEN), head,
             mirrored=True),
    ]


def _limb_parts() -> list[Part]:
    arm = chain("clavicle_l", (0.36, 0.56, "arm_l"), (0.83, 0.97, "elbow_l"), (0.97, 1.15, "elbow_twist_l"),
                (1.22, 1.33, "wrist_l"), axis=0)
    leg = chain("pelvis", (0.88, 0.72, "hip_l"), (0.52, 0.36, "knee_l"), (0.18, 0.08, "ankle_l"))
    fist = WRIST + ALONG * 0.13
    parts = [
        (sausage(SHOULDER, WRIST, (0.21, 0.21, 0.19, 0.16, 0.135, 0.16, 0.17, 0.15, 0.115), 12), GREEN, arm),
        (sausage(WRIST - ALONG * 0.13, WRIST - ALONG * 0.06, (0.16, 0.15), 12), LEATHER, arm),
        (sausage(WRIST + ALONG * 0.07, fist + ALONG * 0.06, (0.13, 0.16, 0.14), 10, 2.8), GREEN, rigid("wrist_l")),
        (sausage(WRIST + (0.02, -0.04, 0.1), fist + (-0.05, -0.08, 0.16), (0.06, 0.05), 6), PALE, rigid("wrist_l")),
        (sausage(HIP, ANKLE, (0.2, 0.2, 0.18, 0.15, 0.155, 0.135, 0.11), 12), GREEN, leg),
        (sausage(HIP, (HIP + KNEE) / 2, (0.215, 0.215, 0.21), 12), LEATHER, leg),
        (shoe(0.24, -0.15, 0.36, 0.15, 0.19), GREEN, chain("ankle_l", (0.14, 0.26, "ball_l"), axis=2)),
    ]
    return [Part(grid, HIDE, plain(colour), skin, mirrored=True) for grid, colour, skin in parts]


def build_ogre() -> Model:
    torso = Profile([(0.64, 0, 0, 0), (0.7, 0.26, 0.2, -0.2), (0.84, 0.39, 0.3, -0.27), (0.98, 0.43, 0.4, -0.28),
                     (1.12, 0.46, 0.45, -0.29), (1.26, 0.47, 0.41, -0.31), (1.4, 0.49, 0.35, -0.34),
                     (1.55, 0.52, 0.32, -0.35), (1.7, 0.48, 0.25, -0.32), (1.83, 0.3, 0.18, -0.22), (1.9, 0, 0, 0)])
    spine = chain("pelvis", (0.9, 1.12, "belly"), (1.14, 1.36, "ribs"), (1.38, 1.6, "withers"))
    parts = [Part(torso.grid(18), HIDE, _torso_paint, spine), *_head_parts(), *_limb_parts()]
    return Model("ogre", parts, _skeleton())
