"""Faults and features of other runtimes, from public reports, each laid over Monado by quirks.py."""

import pytest

from tests.devices import rig_probe
from tests.devices.headsets import Probe, spots_once, visiting
from tests.support.monado import running_monado

pytestmark = pytest.mark.slow

SOURCE_ALPHA = 2  # XR_COMPOSITION_LAYER_BLEND_TEXTURE_SOURCE_ALPHA_BIT


@pytest.fixture(scope="module")
def monado():
    with running_monado() as shared:
        yield shared


class TestAnAwkwardRuntime:
    @pytest.fixture(scope="class")
    @classmethod
    def headset(cls, monado, tmp_path_factory):
        quirks = ("only_srgb", "refuses_valve", "ALPHA_BLEND")
        with visiting(monado, tmp_path_factory.mktemp("probe"), quirks=quirks) as probe:
            yield probe

    def test_srgb_alone_will_do(self, monado, headset):
        spots_once(monado)
        assert monado.eyes()[0][40, 240].astype(int) == pytest.approx(rig_probe.GREY, abs=2)
        assert not any(view["depth"] for view in headset.seen()["views"])

    def test_a_visit_indoors_stays_opaque_where_see_through_is_offered(self, headset):
        assert headset.asked("frame")["blend"] == "OPAQUE"

    def test_a_refused_controller_is_named_and_the_others_work(self, monado, headset):
        [notice] = [record["announced"] for record in headset.records if "announced" in record]
        assert notice.endswith("controllers: valve/index_controller.")
        monado.use_hand("right", trigger=0.5, stick=(0, 1), menu=True)
        right = headset.frame(lambda frame: frame["hands"][1]["select"] == 0.5, "the trigger")["hands"][1]
        assert (right["stick"], right["menu"]) == ([0, 1], True)
        assert "touch_controller" in next(r["name"] for r in headset.records if r.get("asked") == "profile")

    @pytest.mark.parametrize("quirk", ["steals_context", "leaves_an_error"])
    def test_what_the_runtime_does_to_opengl_is_undone(self, headset, quirk):
        with headset.quirk(quirk):
            for _ in range(5):
                headset.seen()

    @pytest.mark.parametrize("quirk", ["unseen", "untracked", "nonsense"])
    def test_a_frame_that_cannot_be_drawn_is_ended_with_no_layer(self, headset, quirk):
        with headset.quirk(quirk):
            headset.frame(lambda frame: not frame["views"], "a frame with no views")
            assert headset.asked("frame")["layers"] == []
            frame = headset.frame(lambda _: True, "the next frame")
            assert (frame["present"], frame["stage_from_head"] is None) == (True, quirk == "untracked")
        headset.seen()

    def test_frames_stop_with_the_session_and_resume_when_it_is_ready(self, headset):
        with headset.quirk("stopped"):
            for _ in range(3):
                headset.frame(lambda frame: not frame["present"] and not frame["stage_from_head"], "idling")
        headset.seen()

    def test_a_headset_that_senses_its_wearer_pauses_when_it_comes_off(self, headset):
        assert headset.seen()["worn"] is None
        with headset.quirk("taken_off"):
            assert not headset.frame(lambda frame: frame["worn"] is False, "it to come off")["present"]
        assert headset.seen()["worn"] is True

    def test_a_pending_loss_makes_a_new_session_in_which_the_simplest_controller_works(self, monado, headset):
        monado.use_hand("right", trigger=1, menu=True)
        with headset.quirk("refuses_oculus"):
            headset.reconnect()
            assert "simple_controller" in headset.asked("profile")["name"]
        right = headset.seen()["hands"][1]
        assert (right["select"], right["menu"], right["stage_from_aim"] is None) == (1, True, False)

    def test_quitting_from_its_menu_ends_the_visit_even_if_it_never_lets_go(self, headset):
        with headset.quirk("never_lets_go"), headset.quirk("quit_from_its_menu"):
            assert headset.finish() == 0
        assert "does not let go" in headset.records[-1]["announced"]


@pytest.mark.parametrize("offered", [("ADDITIVE",), ("ADDITIVE", "ALPHA_BLEND")])
def test_see_through_sets_both_the_blend_mode_and_the_layers_alpha(monado, tmp_path, offered):
    with visiting(monado, tmp_path, "see_through", quirks=offered) as headset:
        frame = headset.asked("frame")
    assert frame["blend"] == offered[-1]
    assert [(layer["kind"], layer["flags"]) for layer in frame["layers"]] == [("PROJECTION", SOURCE_ALPHA)]


def test_too_old_an_opengl_is_refused_with_the_names_of_runtime_and_card(monado, tmp_path):
    with Probe(monado, tmp_path, quirks=["needs_opengl_9"]) as probe:
        probe.finish()
    assert all(word in probe.records[-1]["refused"] for word in ("Monado", "needs OpenGL 9.0", "llvmpipe"))
