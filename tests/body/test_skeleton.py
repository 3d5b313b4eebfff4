from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.body.mannequin import mannequin
from tests.body.stage import MANNEQUIN, Stage, World
from vrguide.assets.placement import model_from_nodes
from vrguide.bml.actions import Gaze, Gesture, Locomotion, Pointing
from vrguide.body import arkit
from vrguide.body.skeleton import Skeleton
from vrguide.errors import InputError


def performed(model):
    stage = Stage(World({"vase": (-1.0, 1.2, 2.0)}), skeleton=Skeleton.from_model(model, "model.glb"))
    stage.start(Gaze("vase"))
    stage.start(Pointing("vase"))
    stage.start(Gesture("WAVE", "LEFT_HAND"))
    stage.run(1.0)
    return stage


def test_measures_come_from_the_bones_and_the_mesh():
    assert MANNEQUIN.arm == pytest.approx(0.56)
    assert MANNEQUIN.eyes == pytest.approx((0, 1.7, 0.1))
    foot = MANNEQUIN.foot
    assert (foot.ankle, foot.heel, foot.ball, foot.tip) == pytest.approx((0.08, 0.06, 0.14, 0.21), abs=1e-5)
    assert MANNEQUIN.girth == pytest.approx((0.18, 0.18))


@pytest.mark.parametrize("rest", [{"arm_drop": 0}, {"arm_drop": 75}, {"askew": True}, {"yaw": 2.5}])
def test_the_rest_pose_makes_no_difference(rest):
    usual, other = performed(mannequin()).joints[-1], performed(mannequin(**rest)).joints[-1]
    for name, pose in usual.items():
        assert other[name][:3] == pytest.approx(pose[:3], abs=1e-4), name
        assert abs(np.dot(other[name][3:], pose[3:])) == pytest.approx(1), name


def test_the_drawn_joints_are_the_reported_ones():
    model = mannequin(arm_drop=0, askew=True)  # at rest in a T-pose, so far as the arms go
    stage, rest = performed(model), model_from_nodes(model)
    matrices, weights = stage.body.pose(stage.time)
    assert (matrices.dtype, weights.dtype) == (np.float32, np.float32)
    for node, matrix in zip(model.skins[0].joints, matrices, strict=True):
        name = model.nodes[node].name
        if pose := stage.joints[-1].get(name):
            assert matrix[:, 3] == pytest.approx([*pose[:3], 1], abs=1e-5)
            if "Leg" not in name:
                turned = Rotation.from_quat(pose[3:]).as_matrix() @ rest[node, :3, :3]
                assert matrix[:3, :3] == pytest.approx(turned, abs=1e-5), name
    drawn = dict(zip(model.morph_names, weights.tolist(), strict=True))
    assert {name: drawn[name] for name in stage.faces[-1]} == pytest.approx(stage.faces[-1])


def test_bones_keep_their_lengths():
    model = mannequin(askew=True)
    stage = performed(model)
    at = stage.body.pose(stage.time)[0][:, :3, 3]
    for index, node in enumerate(model.nodes[1:-1], 1):
        assert np.linalg.norm(at[index] - at[node.parent]) == pytest.approx(
            np.linalg.norm(node.translation), abs=1e-5
        )


def test_a_rig_with_only_the_required_bones_loses_nothing_else():
    optional = (
        "Eye",
        "Toes",
        "Shoulder",
        "Twist",
        "hest",
        "neck",
        "Thumb",
        "Index",
        "Middle",
        "Ring",
        "Little",
    )
    model = mannequin(without=optional)
    faceless = replace(model, meshes=(replace(model.meshes[0], morph_names=("wink",)),))
    stage = performed(faceless)
    assert len(stage.joints[-1]) == 15
    assert stage.at("rightHand")[-1, 2] > 0.35
    stage.play(Locomotion("vase"))
    assert stage.body.position == pytest.approx((-1, 0, 2), abs=0.05)
    assert stage.body.pose(stage.time)[1].tolist() == [0]


@pytest.mark.parametrize("scale", [0.6, 1.3])
def test_a_child_and_a_giant_keep_their_feet_on_the_ground(scale):
    stage = Stage(
        World({"door": (2.0, 0.0, 4.0)}), skeleton=Skeleton.from_model(mannequin(scale=scale), "model")
    )
    stage.play(Locomotion("door"))
    lowest = np.minimum(stage.at("leftToes")[:, 1], stage.at("rightToes")[:, 1])
    assert lowest == pytest.approx(0.02 * scale, abs=0.002)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (mannequin(without=("leftHand", "rightFoot")), "lacks the bones leftHand, rightFoot"),
        (replace(mannequin(), skins=()), "no skin"),
        (mannequin(scale=0), "standing person"),
    ],
)
def test_a_model_that_is_no_humanoid_is_refused(model, cause):
    with pytest.raises(InputError, match=f"statue.glb: .*{cause}"):
        Skeleton.from_model(model, "statue.glb")


def test_there_are_52_face_shapes():
    assert len(arkit.NAMES) == 52
