#pragma once

// Skeletons laid out and named as the common tools do it, for `sketch`.

#include <array>
#include <string_view>

namespace bunshin::test {

struct RigStyle {
    std::string_view name;
    std::array<std::string_view, 2> sides;
    std::string_view lines;
};

inline constexpr RigStyle mixamo_style{"Mixamo", {"Left", "Right"}, R"(
    m:Hips - 0 1 0 hips                          m:Spine m:Hips 0 1.1 0 spine
    m:Spine1 m:Spine 0 1.22 0 chest              m:Spine2 m:Spine1 0 1.35 -0.01 upper_chest
    m:Neck m:Spine2 0 1.5 -0.02 neck             m:Head m:Neck 0 1.6 0 head
    m:HeadTop_End m:Head 0 1.8 0.03 -            m:*Eye m:Head 0.03 1.68 0.09 eye
    m:*Shoulder m:Spine2 0.06 1.44 -0.02 collar  m:*Arm m:*Shoulder 0.19 1.43 -0.03 upper_arm
    m:*ForeArm m:*Arm 0.46 1.43 -0.03 lower_arm  m:*Hand m:*ForeArm 0.73 1.43 -0.03 hand
    m:*Hand m:*Hand 0 0 0 fingers:4
    m:*UpLeg m:Hips 0.09 0.94 0 upper_leg        m:*Leg m:*UpLeg 0.09 0.53 0.01 lower_leg
    m:*Foot m:*Leg 0.09 0.1 -0.02 foot           m:*ToeBase m:*Foot 0.09 0.01 0.1 toes
    m:*Toe_End m:*ToeBase 0.09 0.01 0.19 -)"};

/// An A-pose with bent elbows, twist joints beside the limbs, and IK joints on the root.
inline constexpr RigStyle unreal_style{"Unreal", {"l", "r"}, R"(
    root - 0 0 0 root                                  pelvis root 0 0.96 0 hips
    spine_01 pelvis 0 1 0 spine                        spine_02 spine_01 0 1.07 0.01 -
    spine_03 spine_02 0 1.14 0.01 chest                spine_04 spine_03 0 1.23 0 -
    spine_05 spine_04 0 1.4 -0.02 upper_chest          neck_01 spine_05 0 1.52 -0.02 neck
    neck_02 neck_01 0 1.57 -0.01 -                     head neck_02 0 1.62 0 head
    clavicle_* spine_05 0.02 1.46 0 collar             upperarm_* clavicle_* 0.19 1.43 -0.02 upper_arm
    upperarm_twist_* upperarm_* 0.245 1.36 -0.02 -     lowerarm_* upperarm_* 0.355 1.22 -0.02 lower_arm
    lowerarm_twist_* lowerarm_* 0.445 1.105 0.07 -     hand_* lowerarm_* 0.49 1.0475 0.115 hand
    * hand_* 0 0 0 fingers:5
    thigh_* pelvis 0.1 0.93 0 upper_leg                thigh_twist_* thigh_* 0.11 0.715 0 -
    calf_* thigh_* 0.12 0.5 0 lower_leg                foot_* calf_* 0.14 0.08 -0.02 foot
    ball_* foot_* 0.16 0.01 0.13 toes                  ik_foot_root root 0 0 0 -
    ik_foot_* ik_foot_root 0.14 0.08 -0.02 -           ik_hand_root root 0 0 0 -
    ik_hand_* ik_hand_root 0.49 1.0475 0.115 -)"};

/// Each bone of a limb is in two halves, and the neck and the head are called spine.
inline constexpr RigStyle rigify_style{"Rigify", {"L", "R"}, R"(
    root - 0 0 0 root                                    DEF-spine root 0 1.01 -0.05 hips
    DEF-spine.001 DEF-spine 0 1.16 -0.02 spine           DEF-spine.002 DEF-spine.001 0 1.29 0 chest
    DEF-spine.003 DEF-spine.002 0 1.47 0 upper_chest     DEF-spine.004 DEF-spine.003 0 1.66 -0.01 neck
    DEF-spine.005 DEF-spine.004 0 1.72 0.01 -            DEF-spine.006 DEF-spine.005 0 1.78 0.02 head
    DEF-pelvis.* DEF-spine 0 1.01 -0.05 -                DEF-breast.* DEF-spine.003 0.12 1.46 -0.05 -
    DEF-shoulder.* DEF-spine.003 0.02 1.6 0.07 collar    DEF-upper_arm.* DEF-shoulder.* 0.2 1.58 -0.03 upper_arm
    DEF-upper_arm.*.001 DEF-upper_arm.* 0.32 1.515 -0.06 -
    DEF-forearm.* DEF-upper_arm.*.001 0.44 1.45 -0.09 lower_arm
    DEF-forearm.*.001 DEF-forearm.* 0.55 1.38 -0.07 -    DEF-hand.* DEF-forearm.*.001 0.66 1.31 -0.05 hand
    DEF-*. DEF-hand.* 0 0 0 fingers:3
    DEF-thigh.* DEF-spine 0.1 1.07 -0.01 upper_leg       DEF-thigh.*.001 DEF-thigh.* 0.1 0.805 0.01 -
    DEF-shin.* DEF-thigh.*.001 0.1 0.54 0.03 lower_leg   DEF-shin.*.001 DEF-shin.* 0.1 0.315 0.005 -
    DEF-foot.* DEF-shin.*.001 0.1 0.09 -0.02 foot        DEF-toe.* DEF-foot.* 0.1 0.02 0.09 toes)"};

/// The thighs hang from the spine, and the collar bones from the neck.
inline constexpr RigStyle biped_style{"Biped", {"L", "R"}, R"(
    Bip01 - 0 0.95 0 -                                    Bip01_Footsteps Bip01 0 0 0 -
    Bip01_Pelvis Bip01 0 0.95 0 hips                      Bip01_Spine Bip01_Pelvis 0 1.06 0 spine
    Bip01_Spine1 Bip01_Spine 0 1.27 0 chest               Bip01_Neck Bip01_Spine1 0 1.5 0 neck
    Bip01_Head Bip01_Neck 0 1.58 0.01 head
    Bip01_*_Clavicle Bip01_Neck 0.03 1.47 0 collar        Bip01_*_UpperArm Bip01_*_Clavicle 0.19 1.45 0 upper_arm
    Bip01_*_Forearm Bip01_*_UpperArm 0.25 1.17 0 lower_arm  Bip01_*_Hand Bip01_*_Forearm 0.3 0.91 0.03 hand
    Bip01_*_Thigh Bip01_Spine 0.1 0.95 0 upper_leg        Bip01_*_Calf Bip01_*_Thigh 0.1 0.52 0.01 lower_leg
    Bip01_*_Foot Bip01_*_Calf 0.1 0.1 0 foot              Bip01_*_Toe0 Bip01_*_Foot 0.1 0 0.13 toes)"};

/// "Shldr" is the upper arm, and the twist joints lie in line.
inline constexpr RigStyle daz_style{"Daz", {"l", "r"}, R"(
    Genesis - 0 0 0 root                          hip Genesis 0 1.05 0 hips
    pelvis hip 0 1.07 0 -                         abdomenLower hip 0 1.08 -0.01 spine
    abdomenUpper abdomenLower 0 1.16 0 -          chestLower abdomenUpper 0 1.24 0 chest
    chestUpper chestLower 0 1.37 -0.03 upper_chest  neckLower chestUpper 0 1.54 -0.03 neck
    neckUpper neckLower 0 1.58 -0.02 -            head neckUpper 0 1.63 -0.02 head
    *Collar chestUpper 0.04 1.48 -0.02 collar     *ShldrBend *Collar 0.16 1.46 -0.04 upper_arm
    *ShldrTwist *ShldrBend 0.25 1.37 -0.04 -      *ForearmBend *ShldrTwist 0.35 1.27 -0.04 lower_arm
    *ForearmTwist *ForearmBend 0.43 1.19 -0.01 -  *Hand *ForearmTwist 0.53 1.09 0.0275 hand
    * *Hand 0 0 0 fingers:3                       *Pectoral chestLower 0.02 1.36 0.02 -
    *ThighBend pelvis 0.08 0.96 0 upper_leg       *ThighTwist *ThighBend 0.1 0.76 0 -
    *Shin *ThighTwist 0.125 0.51 0 lower_leg      *Foot *Shin 0.16 0.07 -0.03 foot
    *Toe *Foot 0.19 0.02 0.1 toes)"};

/// "Shoulder" is the upper arm and "Hip" the thigh. Several joints share a place, and the hips are at the origin.
inline constexpr RigStyle capture_style{"CMU", {"Left", "Right"}, R"(
    Hips - 0 0 0 hips                       *HipJoint Hips 0 0 0 -
    *Hip *HipJoint 1.6 -1.8 0.7 upper_leg   *Knee *Hip 4.1 -8.7 0.7 lower_leg
    *Ankle *Knee 6.7 -15.9 0.7 foot         *Toe *Ankle 6.9 -16.4 2.8 toes
    LowerBack Hips 0 0 0 spine              Chest LowerBack 0 2.1 -0.2 chest
    Chest2 Chest 0 4.2 -0.2 upper_chest     Neck Chest2 0 4.2 -0.2 neck
    Neck1 Neck 0 5.8 0.1 -                  Head Neck1 0 7.4 -0.2 head
    *Collar Chest2 0 4.2 -0.2 collar        *Shoulder *Collar 3.5 4.9 -0.5 upper_arm
    *Elbow *Shoulder 3.5 -0.3 -0.5 lower_arm  *Wrist *Elbow 3.5 -3.8 -0.5 hand)"};

inline constexpr std::array<RigStyle, 6> rig_styles = {mixamo_style, unreal_style, rigify_style,
                                                       biped_style,  daz_style,    capture_style};

/// As Rigify exports it whole: the limbs hang from controls, and the spine and the collar bones that move skin from
/// none.
inline constexpr std::string_view controlled_lines = R"(
    root - 0 0 0 root                       torso root 0 1.08 0 -
    ORG-spine torso 0 1 0 -                 ORG-chest torso 0 1.3 0 -
    DEF-spine root 0 1 0 hips               DEF-spine.001 DEF-spine 0 1.15 0 spine
    DEF-spine.002 DEF-spine.001 0 1.3 0 chest  DEF-spine.003 DEF-spine.002 0 1.55 0 neck
    DEF-spine.004 DEF-spine.003 0 1.65 0 head  ORG-face ORG-chest 0 1.65 0 -
    DEF-nose ORG-face 0 1.7 0.1 -           ORG-shoulder.* ORG-chest 0.03 1.5 0 -
    DEF-shoulder.* ORG-shoulder.* 0.03 1.5 0 collar  DEF-upper_arm.* ORG-shoulder.* 0.2 1.48 0 upper_arm
    DEF-forearm.* DEF-upper_arm.* 0.47 1.48 -0.01 lower_arm  DEF-hand.* DEF-forearm.* 0.73 1.48 0 hand
    DEF-thigh.* ORG-spine 0.1 1 0 upper_leg  DEF-shin.* DEF-thigh.* 0.1 0.53 0.02 lower_leg
    DEF-foot.* DEF-shin.* 0.1 0.09 0 foot   DEF-toe.* DEF-foot.* 0.1 0.02 0.12 toes)";

inline constexpr std::string_view dog_lines = R"(
    root - 0 0 0 -                  Hips root 0 0.5 -0.3 -          Spine Hips 0 0.52 0 -
    Chest Spine 0 0.52 0.25 -       Neck Chest 0 0.6 0.38 -         Head Neck 0 0.7 0.48 -
    Tail1 Hips 0 0.52 -0.4 -        Tail2 Tail1 0 0.52 -0.55 -      Tail3 Tail2 0 0.52 -0.7 -
    *Arm Chest 0.08 0.45 0.25 -     *ForeArm *Arm 0.08 0.25 0.24 -  *Hand *ForeArm 0.08 0.04 0.25 -
    *UpLeg Hips 0.08 0.48 -0.3 -    *Leg *UpLeg 0.08 0.27 -0.25 -   *Foot *Leg 0.08 0.05 -0.33 -)";

}  // namespace bunshin::test
