"""Assembles the ninja."""
from kit.model import Collider, Model, Spring
from ninja.attacks import attack_clips
from ninja.footwork import footwork_clips
from ninja.gestures import slash_clip, thrust_clip, victory_clip, wave_clip
from ninja.head import head_parts
from ninja.limbs import limb_parts
from ninja.locomotion import locomotion_clips
from ninja.reactions import reaction_clips
from ninja.skeleton import BAND_JOINTS, SASH_JOINTS, SKELETON, THIGH
from ninja.torso import torso_parts

SPRINGS = (
    Spring("headband", BAND_JOINTS, 0.7, 0.25,
           (Collider("head", (0, 0, 0), (0, 0.12, 0), 0.105), Collider("chest", (0, -0.1, 0), (0, 0.14, 0), 0.14))),
    Spring("sash", SASH_JOINTS, 0.9, 0.25,
           tuple(Collider(thigh, (0, -0.05, 0), (0, -THIGH, 0), 0.11) for thigh in ("thigh_l", "thigh_r"))),
)


def build_ninja() -> Model:
    clips = [*locomotion_clips(), wave_clip(), slash_clip(), *footwork_clips(), *attack_clips(), *reaction_clips(),
             victory_clip()]
    return Model("ninja", torso_parts() + head_parts() + limb_parts(), SKELETON, clips, texture_size=512,
                 springs=SPRINGS)


def build_ninja_thrust() -> Model:
    """A clip file: the skeleton and one clip, with no mesh."""
    return Model("ninja_thrust", [], SKELETON, [thrust_clip()])
