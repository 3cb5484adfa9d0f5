"""A robot on stilts: rigid parts in a T, five joints of spine, feet that hang from the root, and numbered names."""
from folk.shapes import sausage, shoe
from kit.model import Material, Model, Part, rigid
from kit.paint import plain
from kit.rig import SIDES, Skeleton
from kit.surface import Profile, ellipsoid

METAL, LAMP = Material("metal", roughness=0.45), Material("lamp", emissive=(0.2, 1, 1))
COPPER, STEEL, DARK = (0.85, 0.47, 0.22), (0.75, 0.78, 0.82), (0.2, 0.21, 0.25)
SPINE = (0, 1.44, 1.53, 1.61, 1.69, 1.77, 1.85, 2.08, 2.22)
ARM = ((0.06, 2.02, 0), (0.25, 2.02, 0), (0.62, 2.02, 0), (1.04, 2.02, 0))
LEG = ((0.12, 1.4, 0), (0.12, 0.84, 0.01), (0.12, 0.08, 0))


def _skeleton() -> Skeleton:
    skeleton = Skeleton()
    for index, y in enumerate(SPINE):
        skeleton.add(f"j{index}", f"j{index - 1}" if index else None, (0, y, 0))
    for side, sign in SIDES:
        parents = ("j6", "j9" + side, "j10" + side, "j11" + side, "j1", "j13" + side, "j0")
        for index, (parent, place) in enumerate(zip(parents, ARM + LEG), len(SPINE)):
            skeleton.add(f"j{index}{side}", parent, (place[0] * sign, place[1], place[2]))
    return skeleton


def build_stilts() -> Model:
    chest = Profile([(1.83, 0, 0, 0), (1.84, 0.1, 0.08, -0.08), (1.96, 0.19, 0.13, -0.11), (2.07, 0.2, 0.11, -0.1),
                     (2.09, 0, 0, 0)], squareness=3.5)
    middle = [
        (sausage((-0.09, 1.43, 0), (0.09, 1.43, 0), (0.075, 0.09, 0.075), squareness=3), COPPER, "j1"),
        *[(ellipsoid((0, y + 0.035, 0), (0.065, 0.045, 0.06)), DARK, f"j{index}")
          for index, y in enumerate(SPINE[2:6], 2)],
        (chest.grid(12), COPPER, "j6"),
        (sausage((0, 2.08, 0), (0, 2.22, 0), (0.028, 0.028)), DARK, "j7"),
        (sausage((0, 2.31, -0.06), (0, 2.31, 0.1), (0.09, 0.11, 0.11), 12, 3), STEEL, "j8"),
        (sausage((0.05, 2.4, 0), (0.09, 2.56, -0.03), (0.008, 0.006, 0.006, 0.02), 6), DARK, "j8"),
    ]
    sides = [
        (ellipsoid(ARM[1], (0.07, 0.07, 0.07)), DARK, "j10_l"),
        (sausage(ARM[1], ARM[2], (0.03, 0.03)), STEEL, "j10_l"),
        (ellipsoid(ARM[2], (0.048, 0.048, 0.048)), DARK, "j11_l"),
        (sausage(ARM[2], ARM[3], (0.025, 0.04, 0.055, 0.045), squareness=3), COPPER, "j11_l"),
        (ellipsoid((1.14, 2.02, 0), (0.09, 0.028, 0.055)), STEEL, "j12_l"),
        (sausage((1.09, 2.01, 0.03), (1.14, 1.98, 0.1), (0.018, 0.014), 6), STEEL, "j12_l"),
        (sausage(LEG[0], LEG[1], (0.05, 0.065, 0.055, 0.04), squareness=3), COPPER, "j13_l"),
        (ellipsoid(LEG[1], (0.058, 0.058, 0.058)), DARK, "j14_l"),
        (sausage(LEG[1], LEG[2], (0.035, 0.035, 0.022, 0.022)), STEEL, "j14_l"),
        (shoe(0.12, -0.09, 0.22, 0.06, 0.11, 4), COPPER, "j15_l"),
    ]
    parts = [Part(grid, METAL, plain(colour), rigid(joint), mirrored=joint.endswith("_l"))
             for grid, colour, joint in middle + sides]
    parts.append(Part(ellipsoid((0, 2.31, 0.165), (0.06, 0.06, 0.03), 10), LAMP, plain((0.6, 1, 1)), rigid("j8")))
    return Model("stilts", parts, _skeleton(), texture_size=128, shadow_reach=0.1)
