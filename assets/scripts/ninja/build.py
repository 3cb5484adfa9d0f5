"""Assembles the ninja."""
from kit.model import Model
from ninja.head import head_parts
from ninja.limbs import limb_parts
from ninja.locomotion import locomotion_clips
from ninja.skeleton import SKELETON
from ninja.torso import torso_parts


def build_ninja() -> Model:
    clips = locomotion_clips()
    return Model("ninja", torso_parts() + head_parts() + limb_parts(), SKELETON, clips, texture_size=512)
