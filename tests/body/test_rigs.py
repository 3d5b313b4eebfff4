import itertools
import json
import struct
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from tests.body.mannequin import mannequin
from tests.body.rigs import SCHEMES, nameless, names_in, plain, renamed, under_root, with_joint
from tests.body.stage import Stage, World, degrees_between, finger_miss
from vrguide.app import rig_report
from vrguide.assets.gltf_reader import parse_model, read_model
from vrguide.assets.gltf_writer import write_glb
from vrguide.assets.model import Mesh, Node, Primitive, Skin
from vrguide.assets.placement import bounds, model_from_nodes
from vrguide.bml.actions import Gaze, Locomotion, Pointing
from vrguide.body import arkit, bones
from vrguide.body.rigs.face_map import FaceMap
from vrguide.body.rigs.fitting import fit
from vrguide.body.skeleton import Skeleton
from vrguide.errors import InputError

PLAIN = plain()
NODES = {node.name: number for number, node in enumerate(PLAIN.nodes[:-1])}
OFFSETS = Skeleton.from_model(PLAIN, "plain").offsets


@pytest.mark.parametrize("scheme", SCHEMES)
def test_each_tools_names_are_known(scheme):
    assert fit(renamed(PLAIN, names_in(scheme)), "model").bones == (NODES, "names")


@pytest.mark.parametrize("rest", [{}, {"arm_drop": 0, "yaw": 3.1}, {"arm_drop": 80, "askew": True}])
def test_a_rig_with_no_telling_names_is_mapped_by_its_shape(rest):
    assert fit(nameless(plain(**rest)), "model").bones == (NODES, "shape")


@settings(max_examples=12)
@given(st.integers(0, 23), st.floats(-3, 3), st.sampled_from([0.01, 1, 100, 1000]), st.floats(-5, 5))
def test_axes_unit_facing_and_place_make_no_difference(axes, yaw, scale, shift):
    turn = tuple(Rotation.create_group("O")[axes].as_quat())
    model = under_root(plain(yaw=yaw), rotation=turn, scale=(scale,) * 3, translation=(shift * scale,) * 3)
    assert Skeleton.from_model(model, "model").offsets == pytest.approx(OFFSETS, abs=0.005)


@pytest.mark.parametrize(
    ("scheme", "parents"),
    [
        ("biped", {"UpperLeg": "spine", "Shoulder": "neck"}),
        ("rigify", {"UpperLeg": None, "Shoulder": None, "UpperArm": None}),  # as Blender exports it
    ],
)
def test_limbs_may_hang_elsewhere_in_the_tree(scheme, parents):
    rest, nodes = model_from_nodes(PLAIN)[:, :3, 3], list(PLAIN.nodes)
    for side, (limb, parent) in itertools.product(("left", "right"), parents.items()):
        node, above = NODES[side + limb], NODES.get(parent)
        offset = rest[node] - (0 if above is None else rest[above])
        nodes[node] = replace(nodes[node], parent=above, translation=tuple(offset))
    assert fit(renamed(replace(PLAIN, nodes=tuple(nodes)), names_in(scheme)), "model").bones.nodes == NODES


def test_controls_tips_and_hair_are_not_taken_for_bones():
    extra = [
        Node(name, 0, (0.3, -0.5, 0.2)) for name in ("ik_foot_l", "ik_hand_l", "hand_ik.R", "MCH-thigh.L")
    ]
    extra += [Node("tip", NODES[bone], (0, 0.03, 0.02)) for bone in ("head", "leftToes", "leftIndexDistal")]
    first = len(PLAIN.nodes) + len(extra)
    extra += [Node("hair", first + n - 1 if n else NODES["head"], (0, -0.3, -0.05)) for n in range(3)]
    model = replace(PLAIN, nodes=(*PLAIN.nodes, *extra))
    assert fit(renamed(model, names_in("unreal")), "model").bones.nodes == NODES
    assert fit(nameless(model), "model").bones.nodes == NODES


@given(st.integers(0, 10**6), st.sampled_from([None, *SCHEMES]), st.integers(1, 8))
def test_a_mangled_rig_is_fitted_or_refused(seed, scheme, faults):
    random, nodes = (
        np.random.default_rng(seed),
        list((renamed(PLAIN, names_in(scheme)) if scheme else nameless(PLAIN)).nodes),
    )
    for node in random.integers(1, len(NODES), faults).tolist():
        other = int(random.integers(node))
        changes = ({"parent": other}, {"parent": None}, {"name": nodes[other].name}, {"name": ""})
        changes += ({"translation": (0.0, 0.0, 0.0)}, {"scale": (0.0, 0.0, 0.0)})
        nodes[node] = replace(nodes[node], **changes[random.integers(len(changes))])
    with suppress(InputError):
        skeleton = Skeleton.from_model(replace(PLAIN, nodes=tuple(nodes)), "model")
        assert np.isfinite(skeleton.bone_from_joint).all()


def test_a_height_scales_the_drawn_model():
    assert bounds(fit(plain(scale=40), "model", height=1.2).model)[:, 1] == pytest.approx((0, 1.2), abs=0.02)


def test_a_given_map_overrules_names_and_can_leave_a_bone_out():
    model = renamed(PLAIN, {"leftHand": "rig:Pote", "neck": "Hals"})
    nodes = fit(model, "model", {"Left_Hand": "pote", "leftToes": ""}).bones.nodes
    assert nodes == {bone: node for bone, node in NODES.items() if bone != "leftToes"}


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ({"leftHnad": "head"}, 'no bone. Did you mean "leftHand"'),
        ({"head": "haed"}, 'no such joint. Did you mean "head"'),
        ({"head": "neck", "neck": "neck"}, "one joint to two bones"),
    ],
)
def test_a_wrong_map_is_refused(chosen, message):
    with pytest.raises(InputError, match=message):
        fit(PLAIN, "model", chosen)


def test_a_model_with_no_arms_is_told_what_it_lacks_and_how_to_give_a_map():
    model = mannequin(without=("Arm", "Hand", "Thumb", *bones.FINGERS))
    lacks = "leftUpperArm, leftLowerArm, leftHand, rightUpperArm, rightLowerArm, rightHand"
    with pytest.raises(InputError, match=f"lacks the bones {lacks}.*bones = {{ leftUpperArm = "):
        fit(renamed(model, names_in("unreal")), "model")


def test_an_animal_on_four_legs_is_refused():
    bent = replace(PLAIN.nodes[1], rotation=(0.707, 0.0, 0.0, 0.707))
    with pytest.raises(InputError, match="standing person"):
        fit(replace(PLAIN, nodes=(PLAIN.nodes[0], bent, *PLAIN.nodes[2:])), "fox")


def test_twist_joints_share_the_arms_twist():
    model = with_joint(PLAIN, "lowerarm_twist_01_l", "leftLowerArm", "leftHand", 0.6)
    model = with_joint(model, "upperarm_twist_01_l", "leftUpperArm", "leftLowerArm", 0.1)
    drivers = fit(renamed(model, names_in("unreal")), "model").drivers
    assert [bones.NAMES[bone] for bone in drivers[-2:]] == ["leftLowerArmTwist", "leftUpperArmTwist"]
    assert bones.NAMES[drivers[NODES["leftLowerArm"]]] == "leftLowerArm"
    assert bones.NAMES[drivers[NODES["rightLowerArm"]]] == "rightLowerArmTwist"  # it has no helper


def test_a_small_first_skin_and_a_rigid_hat_follow_the_body():
    hat = Mesh("hat", (Primitive(np.eye(3, dtype=np.float32) / 10, np.array([[0, 1, 2]])),))
    model = replace(
        PLAIN,
        nodes=(*PLAIN.nodes[:-1], replace(PLAIN.nodes[-1], skin=1), Node("Hat", NODES["head"], mesh=1)),
        meshes=(*PLAIN.meshes, hat),
        skins=(Skin((NODES["head"],), np.eye(4)[None]), *PLAIN.skins),
    )
    fitted = fit(model, "model")
    assert set(fitted.model.skins[0].joints) == set(NODES.values())
    assert fitted.carriers[-1] == bones.HEAD


def face_of(names, shapes, model=PLAIN):
    model = replace(model, meshes=(replace(model.meshes[0], morph_names=names),)) if names else model
    weights = FaceMap.of(model).weights(arkit.weights(shapes)).tolist()
    return {name: round(weight, 2) for name, weight in zip(model.morph_names, weights, strict=True) if weight}


@pytest.mark.parametrize(
    "name", ["EyeBlinkLeft", "eyeBlink_L", "blendShape1.eyeBlinkLeft", "A14_Eye_Blink_Left", "eye_blink.l"]
)
def test_an_arkit_shape_may_be_spelt_in_many_ways(name):
    assert face_of((name, "eyeBlinkRight", "wink"), {"eyeBlinkLeft": 0.5}) == {name: 0.5}


def test_visemes_speak_only_for_a_face_without_arkit_shapes():
    oculus = ("viseme_aa", "viseme_U", "viseme_PP", "eyesClosed")
    assert face_of(oculus, {"jawOpen": 0.4, "eyeBlink*": 1}) == {"viseme_aa": 0.8, "eyesClosed": 1}
    assert face_of(oculus, {"mouthPucker": 1}) == {"viseme_U": 1}
    assert face_of((*oculus, "jawOpen"), {"jawOpen": 0.4}) == {"jawOpen": 0.4}


OLD_THUMB = {"ThumbMetacarpal": "ThumbProximal", "ThumbProximal": "ThumbIntermediate"}
VRM = {
    "VRMC_vrm": {
        "humanoid": {"humanBones": {bone: {"node": node} for bone, node in NODES.items()}},
        "expressions": {
            "preset": {"aa": {"morphTargetBinds": [{"node": len(NODES), "index": 3, "weight": 0.5}]}}
        },
    },
    "VRM": {
        "humanoid": {
            "humanBones": [
                {"bone": next((bone.replace(*p) for p in OLD_THUMB.items() if p[0] in bone), bone), "node": n}
                for bone, n in (NODES | {"leftEye": -1}).items()
            ]
        },
        "blendShapeMaster": {
            "blendShapeGroups": [{"presetName": "a", "binds": [{"mesh": 0, "index": 3, "weight": 50}]}]
        },
    },
}  # fmt: skip


@pytest.mark.parametrize("version", VRM)
def test_a_vrm_is_mapped_by_its_extension(version):
    model = nameless(plain(yaw=np.pi))
    data = write_glb(
        replace(model, meshes=(replace(model.meshes[0], morph_names=tuple(map(str, range(52)))),))
    )
    end = 20 + struct.unpack("<I", data[12:16])[0]
    text = json.dumps(json.loads(data[20:end]) | {"extensions": {version: VRM[version]}}).encode()
    text += b" " * (-len(text) % 4)
    sizes = struct.pack("<II", 20 + len(text) + len(data) - end, len(text))
    model = parse_model(data[:8] + sizes + b"JSON" + text + data[end:], "avatar.vrm")
    assert fit(model, "avatar.vrm").bones == (NODES, "VRM humanoid")
    assert face_of((), {"jawOpen": 0.4}, model) == {"3": 0.4}


def test_the_vrm_consortiums_sample_is_mapped(reference_data):
    model = read_model(reference_data / "people" / "vrm1_expressions_test.vrm")
    found = rig_report.as_fields(model, "sample")["humanoid"]
    assert (found["mapped_by"], found["bones"]["leftLowerArm"]) == ("VRM humanoid", "LowerArm.L")


def test_view_tells_how_a_model_maps_or_why_not():
    told = "\n".join(rig_report.as_lines(renamed(plain(scale=100), names_in("unreal")), "model"))
    assert "once scaled by 0.01, mapped by names" in told
    assert "leftLowerLeg=calf_l" in told
    assert "no bones for eyes." in told
    assert "lacks the bones leftFoot" in rig_report.as_lines(mannequin(without=("leftFoot",)), "model")[0]


@pytest.fixture(scope="module", params=["CesiumMan.glb", "mesh2motion_human-male.glb"])
def stranger(request, reference_data):
    return fit(read_model(reference_data / "people" / request.param), request.param)


def drawn(stage, fitted, bone):
    """(4, 4) from the rest pose to the site, as the skin is moved."""
    node = fitted.bones.nodes[bone]
    matrix = stage.body.pose(stage.time)[0][fitted.model.skins[0].joints.index(node)]
    return matrix @ np.linalg.inv(model_from_nodes(fitted.model)[node])


def test_a_third_party_rig_walks_with_its_feet_locked(stranger):
    skeleton = Skeleton.from_fitted(stranger, "model")
    stage = Stage(World({"door": (2.0, 0.0, 3.0)}), skeleton=skeleton)
    stage.play(Locomotion("door"))
    assert stage.body.position == pytest.approx((2, 0, 3), abs=0.05)
    slowest = np.min(
        [stage.speed(s + joint) for s in ("left", "right") for joint in ("Foot", "Toes")], axis=0
    )
    assert np.percentile(slowest, 99) < 0.05
    shoe = stranger.vertices[stranger.carriers == bones.LEFT + bones.FOOT]
    assert (drawn(stage, stranger, "leftFoot")[1] @ np.c_[shoe, np.ones(len(shoe))].T).min() == pytest.approx(
        0, abs=0.02
    )


@pytest.mark.parametrize(("side", "target"), [("left", (2.0, 1.8, 2.0)), ("right", (-2.5, 0.6, 1.5))])
def test_a_third_party_rig_looks_and_points(stranger, side, target):
    stage = Stage(World({"vase": target}), skeleton=Skeleton.from_fitted(stranger, "model"))
    stage.start(Gaze("vase"))
    stage.until(stage.start(Pointing("vase")).times["strokeEnd"])
    joints = stage.joints[-1]
    face = drawn(stage, stranger, "head")[:3, 2]
    assert degrees_between(face, np.subtract(target, stage.body.eyes)) < 5  # it has no eyes to do the rest
    if f"{side}IndexDistal" in joints:
        assert finger_miss(stage, side, np.array(target), stage.time) < 3
    else:
        hand = Rotation.from_quat(joints[f"{side}Hand"][3:]).apply([1 if side == "left" else -1, 0, 0])
        assert degrees_between(hand, np.subtract(target, joints[f"{side}Hand"][:3])) < 3
