"""A scabbard keeps out of the ground."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from tests.body.stage import MANNEQUIN, Stage
from vrguide.assets.gltf_reader import parse_model
from vrguide.bml.actions import Posture
from vrguide.body.scabbard import CLEARANCE, Scabbard
from vrguide.body.skeleton import Skeleton
from vrguide_scenes.bundled import model_bytes

TIP = np.array([0.1, -0.65, -0.4])
ANGLES = st.tuples(*[st.floats(-3.2, 3.2)] * 3)


@given(ANGLES, st.floats(CLEARANCE, 1.0))
def test_it_swings_rigidly_and_no_further_than_the_ground(angles, height):
    joints = np.eye(4)[None].copy()
    joints[0, :3, :3], joints[0, 1, 3] = Rotation.from_euler("xyz", angles).as_matrix(), 5 + height
    hanging = (joints[0] @ (*TIP, 1))[1]
    Scabbard(0, TIP).keep_above(5.0, joints)
    assert (joints[0] @ (*TIP, 1))[1] == pytest.approx(max(hanging, 5 + CLEARANCE), abs=1e-6)
    assert joints[0, :3, :3] @ joints[0, :3, :3].T == pytest.approx(np.eye(3), abs=1e-6)
    assert np.linalg.det(joints[0, :3, :3]) == pytest.approx(1)


def test_a_model_without_the_joint_has_none():
    assert MANNEQUIN.scabbard is None


@pytest.mark.slow
def test_the_warriors_slides_smoothly_over_the_ground_as_he_lies_down():
    skeleton = Skeleton.from_model(parse_model(model_bytes("warrior"), "warrior"), "warrior")
    stage, scabbard, tips = Stage(skeleton=skeleton, watch=False), skeleton.scabbard, []
    stage.start(Posture("LYING", shift=True))
    while stage.cues:
        stage.tick()
        tips.append((stage.body.pose(stage.time)[0][scabbard.joint] @ (*scabbard.tip, 1))[:3])
    assert np.min(tips, axis=0)[1] == pytest.approx(CLEARANCE, abs=0.002)
    assert np.linalg.norm(np.diff(tips, axis=0), axis=1).max() < 0.06  # in a sixtieth of a second
