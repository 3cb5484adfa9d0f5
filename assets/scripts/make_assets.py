"""Writes the models into assets/. Runs inside Blender: see scripts/make-assets."""
import sys
from pathlib import Path

from folk.ogre import build_ogre
from folk.stilts import build_stilts
from folk.toadstool import build_toadstool
from kit.glb import encode_glb
from ninja.build import build_ninja, build_ninja_thrust
from props.arena import build_arena
from props.boss import build_boss
from props.moth import build_moth
from props.ship import build_ship
from props.sword import build_sword

BUILDERS = {"ninja": build_ninja, "ninja_thrust": build_ninja_thrust, "sword": build_sword, "ship": build_ship,
            "boss": build_boss, "moth": build_moth, "arena": build_arena, "ogre": build_ogre, "stilts": build_stilts,
            "toadstool": build_toadstool}


def main(names: list[str]) -> None:
    for name in names:
        if name not in BUILDERS:
            sys.exit(f"make-assets: no model is called '{name}'; there are {', '.join(BUILDERS)}")
    for name in names or list(BUILDERS):
        path = Path(__file__).resolve().parents[1] / f"{name}.glb"
        size = path.write_bytes(encode_glb(BUILDERS[name]()))
        print(f"{path.name}: {size} bytes")


if __name__ == "__main__":
    main(sys.argv[sys.argv.index("--") + 1:])
