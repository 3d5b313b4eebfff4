"""The mannequin as other tools would rig and name it."""
# ruff: noqa: E501

from dataclasses import replace

import numpy as np

from tests.body.mannequin import mannequin
from vrguide.assets.model import Node, Skin
from vrguide.assets.placement import model_from_nodes
from vrguide.body import bones

TRUNK = bones.NAMES[: bones.LEFT]
LIMBS = ("UpperLeg", "LowerLeg", "Foot", "Toes", "Shoulder", "UpperArm", "LowerArm", "Hand")
# A prefix, the trunk, a pattern for the sides with their words, the limbs, and the digits with their joints.
SCHEMES = {
    "mixamo": ("mixamorig7:", "Hips Spine Spine1 Spine2 Neck Head", "{s}{n}", "Left Right",
        "UpLeg Leg Foot ToeBase Shoulder Arm ForeArm Hand", "HandThumb HandIndex HandMiddle HandRing HandPinky", "1 2 3"),
    "mixamo with no colon": ("mixamorig", "Hips_01 Spine_02 Spine1_03 Spine2_04 Neck_05 Head_06", "{s}{n}_09", "Left Right",
        "UpLeg Leg Foot ToeBase Shoulder Arm ForeArm Hand", "HandThumb HandIndex HandMiddle HandRing HandPinky", "1 2 3"),
    "unreal": ("", "pelvis spine_01 spine_02 spine_03 neck_01 head", "{n}_{s}", "l r",
        "thigh calf foot ball clavicle upperarm lowerarm hand", "thumb index middle ring pinky", "_01 _02 _03"),
    "makehuman": ("", "root spine04 spine02 spine01 neck01 head", "{n}.{s}", "L R",
        "upperleg01 lowerleg01 foot toe1-1 clavicle upperarm01 lowerarm01 wrist",
        "finger1 finger2 finger3 finger4 finger5", "-1 -2 -3"),
    "vroid": ("J_Bip_", "C_Hips C_Spine C_Chest C_UpperChest C_Neck C_Head", "{s}_{n}", "L R",
        "UpperLeg LowerLeg Foot ToeBase Shoulder UpperArm LowerArm Hand", "Thumb Index Middle Ring Little", "1 2 3"),
    "h-anim": ("hanim_", "HumanoidRoot vl5 vt10 vt6 vc4 skullbase", "{s}_{n}", "l r",
        "hip knee ankle midtarsal sternoclavicular shoulder elbow wrist", "thumb index middle ring pinky", "1 2 3"),
    "smartbody": ("", "base spine1 spine2 spine3 spine4 skullbase", "{s}_{n}", "l r",
        "hip knee ankle forefoot sternoclavicular shoulder elbow wrist", "thumb index middle ring pinky", "1 2 3"),
    "rigify": ("DEF-", "spine spine.001 spine.002 spine.003 spine.004 spine.006", "{n}.{s}", "L R",
        "thigh shin foot toe shoulder upper_arm forearm hand", "thumb f_index f_middle f_ring f_pinky", ".01 .02 .03"),
    "biped": ("Bip01 ", "Pelvis Spine Spine1 Spine2 Neck Head", "{s} {n}", "L R",
        "Thigh Calf Foot Toe0 Clavicle UpperArm Forearm Hand", "Finger0 Finger1 Finger2 Finger3 Finger4", " 1 2"),
    "acclaim": ("", "root lowerback upperback thorax lowerneck head", "{s}{n}", "l r",
        "femur tibia foot toes clavicle humerus radius wrist", "a b c d e", "1 2 3"),
    "old bvh": ("", "Hips Chest Chest2 Chest3 Neck Head", "{s}{n}", "Left Right",
        "Hip Knee Ankle Toe Collar Shoulder Elbow Wrist", "Finger0 Finger1 Finger2 Finger3 Finger4", " 1 2"),
    "character creator": ("CC_Base_", "Hip Waist Spine01 Spine02 NeckTwist01 Head", "{s}_{n}", "L R",
        "Thigh Calf Foot ToeBase Clavicle Upperarm Forearm Hand", "Thumb Index Mid Ring Pinky", "1 2 3"),
    "daz": ("", "hip abdomenLower abdomenUpper chestLower neckLower head", "{s}{n}", "l r",
        "ThighBend Shin Foot Toe Collar ShldrBend ForearmBend Hand", "Thumb Index Mid Ring Pinky", "1 2 3"),
}  # fmt: skip


def names_in(scheme):
    prefix, trunk, pattern, sides, limbs, digits, joints = SCHEMES[scheme]
    names = dict(zip(TRUNK, trunk.split(), strict=True))
    for first, side in zip((bones.LEFT, bones.RIGHT), sides.split(), strict=True):
        ours = [bones.NAMES[first][: -len("Eye")] + limb for limb in LIMBS]
        ours += bones.NAMES[first + bones.THUMB : first + bones.LITTLE + 3]
        theirs = limbs.split() + [digit + joint for digit in digits.split() for joint in joints.split(" ")]
        names |= {bone: pattern.format(s=side, n=name) for bone, name in zip(ours, theirs, strict=True)}
    return {bone: prefix + name for bone, name in names.items()}


def plain(**options):
    return mannequin(without=("Eye", "Twist"), **options)


def renamed(model, names):
    return replace(model, nodes=tuple(replace(n, name=names.get(n.name, n.name)) for n in model.nodes))


def nameless(model):
    return renamed(model, {node.name: f"Bone.{number:03}" for number, node in enumerate(model.nodes)})


def under_root(model, **transform):
    nodes = [replace(node, parent=0 if node.parent is None else node.parent + 1) for node in model.nodes]
    skins = tuple(replace(skin, joints=tuple(joint + 1 for joint in skin.joints)) for skin in model.skins)
    return replace(model, nodes=(Node("Armature", **transform), *nodes), skins=skins)


def with_joint(model, name, parent, towards, share):
    """One more that carries skin, on the way from one joint to another."""
    index = {node.name: number for number, node in enumerate(model.nodes)}
    offset = tuple(share * part for part in model.nodes[index[towards]].translation)
    model = replace(model, nodes=(*model.nodes, Node(name, index[parent], offset)))
    joints = (*model.skins[0].joints, len(model.nodes) - 1)
    part = model.meshes[0].primitives[0]
    carried = part.joints.copy()
    carried[np.flatnonzero(carried[:, 0] == index[parent])[0], 0] = len(joints) - 1
    return replace(
        model,
        meshes=(replace(model.meshes[0], primitives=(replace(part, joints=carried),)),),
        skins=(Skin(joints, np.linalg.inv(model_from_nodes(model)[list(joints)])),),
    )
