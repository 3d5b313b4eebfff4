"""The headset's rig on Monado as it is. test_other_runtimes.py has what Monado does not do by itself."""

import math
import sys
from itertools import pairwise

import numpy as np
import pytest

from tests.devices import headset_probe, rig_probe
from tests.devices.headsets import UPRIGHT, Probe, spot, spots_once, visiting
from tests.support.monado import objections, running_monado
from tests.support.program import Program
from tests.support.waiting import wait_until
from vrguide.frame import NEAR
from vrguide.space import Pose, yaw_pitch_rotation

pytestmark = pytest.mark.slow

FOCAL_LENGTH = 240 / math.tan(math.radians(85 / 2))  # pixels, in Monado's window


def hands(frame):
    return {hand["side"]: hand for hand in frame["hands"]}


class TestOneVisit:
    @pytest.fixture(scope="class")
    @classmethod
    def shared(cls, tmp_path_factory):
        with running_monado() as monado, visiting(monado, tmp_path_factory.mktemp("probe")) as probe:
            yield probe

    @pytest.fixture
    def headset(self, shared):
        shared.monado.move_head(UPRIGHT)
        for side in ("left", "right"):
            shared.monado.use_hand(side)
        shared.skip_to_now()
        return shared

    def test_the_compositor_shows_an_upright_stereo_picture_that_follows_the_head(self, headset):
        monado = headset.monado
        left, right = spots_once(monado)
        eyes = headset.seen()["views"]
        between_eyes = math.dist(*(eye["stage_from_eye"]["position"] for eye in eyes))
        span = math.tan(eyes[0]["field"]["right"]) - math.tan(eyes[0]["field"]["left"])
        assert 0.05 < between_eyes < 0.08
        assert left - right == pytest.approx(between_eyes / 2 / span, abs=0.005)
        picture = monado.eyes()[0].astype(int)
        assert picture[40, 240] == pytest.approx(rig_probe.GREY, abs=2)
        assert picture[-40, 240] == pytest.approx(rig_probe.BLUE, abs=2)

        turned = Pose((0.2, 1.5, 0.1), yaw_pitch_rotation(0.3))
        monado.move_head(turned)
        frame = headset.frame(lambda frame: frame["stage_from_head"]["position"][0] > 0.1, "the head")
        assert frame["stage_from_head"]["position"] == pytest.approx(turned.position, abs=1e-3)
        assert frame["stage_from_head"]["orientation"] == pytest.approx(turned.orientation, abs=1e-3)
        x, _, z = turned.inverse().apply(rig_probe.SPOT)
        spots_once(monado, lambda left, right: abs((left + right) / 2 - (0.5 + x / -z / span)) < 0.005)

    def test_the_mirror_shows_the_visit(self, headset):
        screen = headset.monado.screen
        mirror = screen.window("probe")
        wait_until(lambda: tuple(screen.picture(mirror)[2, -3]) == rig_probe.GREY, "the mirror's picture")
        wait_until(lambda: spot(screen.picture(mirror)), "the spot in the mirror")

    def test_the_session_names_its_visual_and_configuration(self, headset):
        [session] = [record for record in headset.records if record.get("asked") == "session"]
        assert session["visual"] > 0
        assert session["config"]

    def test_every_controller_is_accepted(self, headset):
        assert not [record for record in headset.records if "does not take" in record.get("announced", "")]

    def test_each_eye_comes_with_reversed_depth(self, headset):
        assert [view["depth"] for view in headset.seen()["views"]] == [True, True]
        frame = headset.asked("frame")
        [layer] = frame["layers"]
        assert (frame["blend"], layer["kind"], layer["flags"]) == ("OPAQUE", "PROJECTION", 0)
        assert layer["depths"] == [[0, pytest.approx(1e5), 1, pytest.approx(NEAR)]] * 2

    def test_controllers_are_reported_as_they_are_and_buzz(self, headset):
        pose = Pose((0.3, 1.2, -0.4), yaw_pitch_rotation(0.4, -0.2))
        headset.monado.use_hand("right", pose=pose, stick=(0.5, -0.25), trigger=1, squeeze=0.75, menu=True)
        buzz = headset.asked("buzz")
        assert (buzz["hand"], buzz["amplitude"], buzz["nanoseconds"]) == ("/user/hand/right", 1, 20_000_000)
        left, right = hands(headset.seen()).values()
        assert (right["kind"], right["select"], right["squeeze"]) == ("controller", 1, 0.75)
        assert (right["stick"], right["menu"]) == ([0.5, -0.25], True)
        assert right["stage_from_aim"]["position"] == pytest.approx(pose.position)
        assert right["stage_from_aim"]["orientation"] == pytest.approx(pose.orientation)
        assert right["stage_from_grip"]["position"] == pytest.approx(pose.position)
        assert (left["side"], left["select"], left["stick"], left["menu"]) == ("left", 0, [0, 0], False)

    def test_a_controller_that_is_switched_off_is_gone(self, headset):
        headset.monado.use_hand("right", trigger=1, active=False)
        headset.frame(lambda frame: list(hands(frame)) == ["left"], "the controller to go")

    def test_a_bare_hand_has_joints_points_and_pinches(self, headset):
        monado, held_out = headset.monado, Pose((0.15, 1.4, -0.4))
        monado.use_bare_hand("right", held_out)
        hand = hands(headset.frame(lambda frame: hands(frame)["right"]["kind"] == "bare", "the hand"))[
            "right"
        ]
        joints = np.array(hand["joints"])
        assert (hand["select"], joints.shape) == (0, (26, 4))
        assert np.linalg.norm(joints[:, :3] - held_out.position, axis=1).max() < 0.25
        assert Pose(**hand["stage_from_aim"]).looking[2] < -0.9

        monado.use_bare_hand("right", held_out, curls=(0, 0, 0, 0.8, 0.7))
        pinching = hands(headset.frame(lambda frame: hands(frame)["right"]["select"] == 1, "a pinch"))[
            "right"
        ]
        assert pinching["stage_from_aim"]["orientation"] == pytest.approx(
            hand["stage_from_aim"]["orientation"], abs=0.01
        )

    def test_recentring_is_told(self, headset):
        assert not any(frame["recentred"] for frame in headset.frames)
        headset.monado.recentre()
        assert headset.frame(lambda frame: frame["recentred"], "the recentring")["stage_from_head"]
        headset.frame(lambda frame: not frame["recentred"], "a frame after it")

    def test_the_visit_waits_and_says_so_while_another_application_has_the_headset(self, headset, tmp_path):
        with headset.monado.rival(tmp_path):
            frame = headset.frame(
                lambda frame: not frame["present"] and not frame["views"], "the focus to go"
            )
            assert not frame["hands"]
            headset.told("put the headset on")
        assert headset.seen()["trouble"] == ""


def test_the_rig_outlives_its_runtime_and_then_ends_cleanly(monado, tmp_path):
    env = monado.env | {
        "XR_ENABLE_API_LAYERS": "XR_APILAYER_LUNARG_core_validation"
    }  # works from outside too
    with visiting(monado, tmp_path, env=env) as headset:
        window, files = monado.screen.window("probe"), headset.open_files()
        monado.crash()
        headset.told("connection was lost")
        away = headset.frame(lambda frame: "does not answer" in frame["trouble"], "a failed attempt")
        assert (away["present"], away["stage_from_head"], away["views"]) == (False, None, [])
        monado.restart()
        headset.frame(lambda frame: frame["recentred"], "the new stage")
        assert headset.seen()["trouble"] == ""
        spots_once(monado)
        wait_until(lambda: headset.open_files() <= files, "the first runtime's files to be closed")
        assert monado.screen.window("probe") == window
        assert headset.leave() == 0
    times = [frame["time"] for frame in headset.frames]
    assert times[0] == 0
    assert all(earlier <= later for earlier, later in pairwise(times))


def test_with_no_runtime_a_patient_rig_waits_and_any_other_gives_way_to_a_window(monado, tmp_path):
    monado.crash()
    env = monado.env | {"VRGUIDE_XR_VALIDATION": "0"}
    command = monado.client(sys.executable, rig_probe.__file__, "headset", "desktop")
    with Program(command, env, tmp_path / "hasty") as hasty:
        hasty.until(lambda frame: frame.get("views"), "a frame in a window")
        assert "does not answer" in hasty.records[0]["why"]
        assert hasty.stderr == ""
    with Probe(monado, tmp_path, ["patient"], env=env) as patient:
        patient.frame(lambda frame: "does not answer" in frame["trouble"], "a frame with no runtime")
        monado.restart()
        patient.seen()
        with patient.quirk("quit_from_its_menu"):
            patient.told("closed the tour")
            patient.told("is connected")
            patient.seen()
        assert patient.stderr == ""


@pytest.mark.parametrize("quirks", [(), ("only_linear",)])
def test_without_see_through_a_camera_shows_behind_the_scene_and_stays_put(monado, tmp_path, quirks):
    def corner():
        """The middle of the camera's picture, where its red quarter ends."""
        left = monado.eyes()[0].astype(int)
        rows, columns = np.nonzero(np.abs(left - headset_probe.RED).max(axis=2) <= 3)
        return (columns.min(), columns.max(), rows.min(), left) if len(rows) else None

    with visiting(monado, tmp_path, "see_through", quirks=quirks) as headset:
        frame = headset.asked("frame")
        assert [(layer["kind"], layer["flags"]) for layer in frame["layers"]] == [
            ("QUAD", 0),
            ("PROJECTION", 2),
        ]
        spots_once(monado)
        first, last, top, left = wait_until(corner, "the camera's picture")
        lens = headset_probe.LENS
        assert (first, last) == pytest.approx((240 - 101 / lens.fx * FOCAL_LENGTH, 240), abs=4)
        assert left[top + 20, 300] == pytest.approx(headset_probe.GREEN, abs=3)
        assert left[-200, 300] == pytest.approx(rig_probe.BLUE, abs=2)  # the scene covers it

        monado.move_head(Pose(UPRIGHT.position, yaw_pitch_rotation(0.2)))
        swung = 240 + FOCAL_LENGTH * math.tan(0.2)
        wait_until(lambda: (found := corner()) and abs(found[1] - swung) < 4, "the picture to stay behind")


def test_the_validation_layer_objects_to_a_planted_fault(monado, tmp_path):
    """Its silence elsewhere would mean nothing otherwise."""
    fault = (
        "import xr\n"
        "from vrguide_devices.openxr.runtime import open_runtime\n"
        "with open_runtime() as runtime:\n"
        "    xr.get_system(runtime.instance, xr.SystemGetInfo(type=xr.StructureType.FRAME_BEGIN_INFO))"
    )
    with Program(monado.client(sys.executable, "-c", fault), monado.env, tmp_path) as program:
        program.finish()
        assert "OpenXR validation: xrGetSystem" in program.stderr
        assert objections(program)
