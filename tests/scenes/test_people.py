"""The finished characters, as the body and the renderer receive them."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from vrguide.app.models import load_model
from vrguide.assets.gltf_reader import parse_model
from vrguide.assets.gltf_writer import write_glb
from vrguide.assets.placement import model_from_nodes, placed_vertices, rest_posture
from vrguide.errors import InputError
from vrguide_scenes.bundled import model_bytes
from vrguide_scenes.people.build import build_person
from vrguide_scenes.people.cast import CAST
from vrguide_scenes.people.choices import FEATURES

pytestmark = pytest.mark.slow

# ARFaceAnchor.BlendShapeLocation
PAIRED_SHAPES = (
    "browDown browOuterUp cheekSquint eyeBlink eyeLookDown eyeLookIn eyeLookOut eyeLookUp eyeSquint eyeWide "
    "jaw mouth mouthDimple mouthFrown mouthLowerDown mouthPress mouthSmile mouthStretch mouthUpperUp "
    "noseSneer"
)
SINGLE_SHAPES = (
    "browInnerUp cheekPuff jawForward jawOpen mouthClose mouthFunnel mouthPucker mouthRollLower "
    "mouthRollUpper mouthShrugLower mouthShrugUpper tongueOut"
)
# VRM 1.0 humanoid.md, as chains from parent to child; * is left or right.
CHAINS = [
    "hips spine chest upperChest neck head *Eye",
    "upperChest *Shoulder *UpperArm *LowerArm *Hand *ThumbMetacarpal *ThumbProximal *ThumbDistal",
    "hips *UpperLeg *LowerLeg *Foot *Toes",
    *(
        f"*Hand *{name}Proximal *{name}Intermediate *{name}Distal"
        for name in ("Index", "Middle", "Ring", "Little")
    ),
    "*Shoulder *UpperArmTwist",
    "*LowerArm *LowerArmTwist",
]


@pytest.fixture(scope="module", params=sorted(CAST))
def model(request):
    return parse_model(model_bytes(request.param), request.param)


def joints(model):
    return {
        node.name: matrix[:3, 3] for node, matrix in zip(model.nodes, model_from_nodes(model), strict=True)
    }


def primitives(model):
    return [primitive for mesh in model.meshes for primitive in mesh.primitives]


def corners(model, **face):
    """(T, 3, 3) by material, with these face shapes."""
    posture = rest_posture(model)
    for weights in posture.morph_weights.values():
        weights[[model.morph_names.index(name) for name in face]] = list(face.values())
    matrices = model_from_nodes(model, posture)
    return {
        primitive.material.name: placed_vertices(model, place, primitive, posture, matrices)[
            primitive.triangles
        ]
        for place, node in enumerate(model.nodes)
        if node.mesh is not None
        for primitive in model.meshes[node.mesh].primitives
    }


def seen_from_the_front(surfaces, x, y):
    """The nearest material on a line along -Z. Hair counts as solid."""
    depths = {}
    for name, triangles in surfaces.items():
        flat = triangles[..., :2] - (x, y)
        after, last = np.roll(flat, -1, axis=1), np.roll(flat, -2, axis=1)
        areas = after[..., 0] * last[..., 1] - after[..., 1] * last[..., 0]
        hit = (areas > 0).all(axis=1) | (areas < 0).all(axis=1)
        depths[name] = ((areas * triangles[..., 2])[hit].sum(axis=1) / areas[hit].sum(axis=1)).max(initial=-9)
    return max(depths, key=depths.get)


def down_the_middle_of_the_mouth(model, surfaces):
    eye = joints(model)["leftEye"][1]
    return [seen_from_the_front(surfaces, 0.003, eye - drop) for drop in np.arange(0.055, 0.11, 0.0005)]


def test_the_skeleton_is_the_vrm_humanoid_with_twist_joints(model):
    expected = {"hips": None}
    for chain in (chain.replace("*", side).split() for chain in CHAINS for side in ("left", "right")):
        expected |= dict(zip(chain[1:], chain, strict=False))
    if any(primitive.material.name == "mail" for primitive in primitives(model)):
        expected["scabbard"] = "hips"
    (skin,) = model.skins
    nodes = [model.nodes[place] for place in skin.joints]
    assert {
        node.name: None if node.parent is None else model.nodes[node.parent].name for node in nodes
    } == expected
    assert {node.rotation for node in nodes} == {(0, 0, 0, 1)}
    rest = model_from_nodes(model)[list(skin.joints)] @ skin.joint_from_mesh
    assert np.allclose(rest, np.eye(4), atol=1e-5)


def test_he_stands_on_the_ground_facing_z_with_his_left_at_plus_x(model):
    at, points = joints(model), np.concatenate([primitive.positions for primitive in primitives(model)])
    assert points[:, 1].min() == pytest.approx(0, abs=0.001)
    assert at["leftToes"][2] > at["leftFoot"][2] + 0.1
    assert at["leftHand"][0] > at["leftLowerArm"][0] > at["leftUpperArm"][0] > 0
    assert at["rightHand"] == pytest.approx(at["leftHand"] * (-1, 1, 1), abs=0.002)
    # Drillis and Contini (1966): the eyes are at 0.936 of a person's height and the hip joints at 0.53.
    assert at["leftUpperLeg"][1] / at["leftEye"][1] == pytest.approx(0.53 / 0.936, abs=0.03)


def test_the_face_has_exactly_the_arkit_shapes_and_each_moves_something(model):
    paired = [name + side for name in PAIRED_SHAPES.split() for side in ("Left", "Right")]
    assert sorted(model.morph_names) == sorted(paired + SINGLE_SHAPES.split())
    for place, name in enumerate(model.morph_names):
        moves = [
            np.abs(part.morphs[place].positions).max(initial=0) for part in primitives(model) if part.morphs
        ]
        assert 0.0005 < max(moves) < 0.05, name


def test_he_is_light_enough_for_a_software_renderer(model):
    assert len(primitives(model)) <= 10
    assert sum(len(primitive.triangles) for primitive in primitives(model)) < 50_000


def test_weights_sum_to_one_and_normals_are_unit_vectors(model):
    for primitive in primitives(model):
        assert np.allclose(primitive.weights.sum(axis=1), 1, atol=1e-3)
        assert np.allclose(np.linalg.norm(primitive.normals, axis=1), 1, atol=1e-3)


def test_a_blink_covers_that_eye_and_leaves_the_other_open(model):
    at, winking = joints(model), corners(model, eyeBlinkLeft=1)
    del winking["hair"]
    assert seen_from_the_front(winking, *at["rightEye"][:2] + 1e-4) == "eyes"
    for offset in np.mgrid[-0.008:0.009:0.004, -0.008:0.008:0.001].reshape(2, -1).T:
        assert seen_from_the_front(winking, *at["leftEye"][:2] + offset) != "eyes"


def test_the_lips_are_closed_at_rest_and_clear_of_the_moustache(model):
    surfaces = corners(model)
    assert "mouth" not in down_the_middle_of_the_mouth(model, surfaces)
    seen = "".join(name[0] for name in down_the_middle_of_the_mouth(model, surfaces))
    lips = seen.strip("f") if "h" in seen else seen
    assert "f" * 20 in lips  # a centimetre of bare lip between moustache and beard


def test_an_open_jaw_shows_the_mouth_through_the_beard(model):
    assert down_the_middle_of_the_mouth(model, corners(model, jawOpen=0.5)).count("mouth") >= 20


def test_turning_an_eye_joint_moves_only_its_eyeball(model):
    place = [node.name for node in model.nodes].index("leftEye")
    turned = replace(model.nodes[place], rotation=tuple(Rotation.from_euler("y", 0.4).as_quat()))
    before = corners(model)
    after = corners(replace(model, nodes=(*model.nodes[:place], turned, *model.nodes[place + 1 :])))
    assert [name for name in before if not np.allclose(before[name], after[name], atol=1e-6)] == ["eyes"]


def test_a_person_is_built_the_same_every_time_and_progress_only_rises():
    shares = []
    built = write_glb(build_person(CAST["smith"], lambda step, share: shares.append(share)))
    assert built == model_bytes("smith")
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_the_tongue_shows_in_front_of_the_teeth_on_th(model):
    face = {"jawOpen": 0.2, "mouthLowerDownLeft": 0.2, "mouthLowerDownRight": 0.2}
    shut, out = corners(model, **face), corners(model, tongueOut=0.4, **face)
    tongue = np.abs(out["mouth"] - shut["mouth"]).max(axis=(1, 2)) > 0.002
    out |= {"tongue": out["mouth"][tongue], "mouth": out["mouth"][~tongue]}
    assert down_the_middle_of_the_mouth(model, out).count("tongue") >= 4  # two millimetres


def test_the_king_is_short_in_the_leg_and_broad_in_the_face():
    def proportions(name):
        model = parse_model(model_bytes(name), name)
        at = joints(model)
        return at["leftUpperLeg"][1] / at["leftEye"][1], corners(model)["face"][..., 0].max() / at["leftEye"][
            1
        ]

    (king_legs, king_face), (legs, face) = proportions("king"), proportions("warrior")
    assert king_legs < legs - 0.01
    assert king_face > face * 1.03


@pytest.mark.parametrize(("base", "amount"), [("woman", -1), ("warrior", 1)])
def test_the_most_extreme_face_still_blinks_and_hides_its_teeth(tmp_path, base, amount):
    features = "".join(f"{name} = {amount}\n" for name in FEATURES)
    (tmp_path / "face.toml").write_text(f'format = 1\nbase = "{base}"\n[face]\n{features}')
    model = load_model("face.toml", tmp_path, "test")
    test_a_blink_covers_that_eye_and_leaves_the_other_open(model)
    assert "mouth" not in down_the_middle_of_the_mouth(model, corners(model))


def test_an_unknown_shape_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match=r'no shape target "nose-huge".*nose-hump-incr'):
        build_person(replace(CAST["smith"], shape={"nose-huge": 1}), lambda step, share: None)


@pytest.mark.parametrize("height", [1.2, 177, float("nan")])
def test_a_height_that_no_pattern_fits_is_refused(height):
    with pytest.raises(InputError, match="smith: no clothes fit"):
        replace(CAST["smith"], height=height)
