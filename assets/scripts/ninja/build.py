"""Assembles the ninja."""
from kit.model import Model
from ninja.attacks import attack_clips
from ninja.footwork import footwork_clips
from ninja.gestures import slash_clip, thrust_clip, victory_clip, wave_clip
from ninja.head import head_parts
from ninja.limbs import limb_parts
from ninja.locomotion import locomotion_clips
from ninja.reactions import reaction_clips
from ninja.skeleton import SKELETON
from ninja.torso import torso_parts


def build_ninja() -> Model:
    clips = [*locomotion_clips(), wave_clip(), slash_clip(), *footwork_clips(), *attack_clips(), *reaction_clips(),
             victory_clip()]
    return Model("ninja", torso_parts() + head_parts() + limb_parts(), SKELETON, clips, texture_size=512)


def build_ninja_thrust() -> Model:
    """A clip file: the skeleton and one clip, with no mesh."""
    return Model("ninja_thrust", [], SKELETON, [thrust_clip()])
