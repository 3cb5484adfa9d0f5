"""The poses that fighting clips start from and return to. The left side leads."""
from ninja.controls import Controls

FEET: Controls = {
    "foot_l": (0.11, 0, 0.38), "ankle_l": (0, -8, 0), "foot_r": (-0.22, 0, -0.22), "ankle_r": (14, -48, 0),
}
FISTS: Controls = {
    "hand_l": (-0.07, -0.06, 0.33), "elbow_l": (0.3, -1, -0.1), "wrist_l": (8, 25, 0),
    "hand_r": (0.05, -0.09, 0.27), "elbow_r": (-0.5, -1, -0.1), "wrist_r": (5, 15, 5),
}
STANCE: Controls = FEET | FISTS | {"at": (0, 0.85, 0), "hips": (5, -36, 0), "chest": (8, 4, -4), "head": (7, -6, 0)}
# The feet and fists are those of the stance, so any blend of the two is a pose on the way down.
CROUCH: Controls = STANCE | {
    "at": (0.01, 0.49, -0.05), "hips": (24, -30, -7), "chest": (24, 6, -9), "head": (10, -6, 0),
    "ankle_r": (38, -42, 0),
    "hand_l": (-0.07, -0.07, 0.3), "hand_r": (0.06, -0.08, 0.26),
}
TUCK: Controls = STANCE | {
    "at": (0, 0.95, 0), "hips": (8, -22, 0), "chest": (20, 0, 0), "head": (14, -4, 0),
    "foot_l": (0.12, 0.52, 0.34), "ankle_l": (35, 0, 0), "foot_r": (-0.15, 0.38, 0.02), "ankle_r": (60, -20, 0),
}
LYING: Controls = {
    "at": (0, 0.135, -0.35), "hips": (-90, 0, 0), "chest": (0, 0, 0), "head": (-84, 0, 14),
    "hand_l": (0.36, -0.07, 0.33), "elbow_l": (1, -0.15, -1), "wrist_l": (0, 20, 0),
    "hand_r": (-0.42, -0.07, 0.22), "elbow_r": (-1, -0.15, -1), "wrist_r": (0, 20, 0),
    "foot_l": (0.2, 0.02, 0.56), "ankle_l": (-35, 12, 0), "foot_r": (-0.25, 0.02, 0.72), "ankle_r": (-68, -14, 12),
}
