import sys
from dataclasses import replace

import numpy as np
import pytest
from OpenGL import GL

from tests.assets.shapes import floor, model_of, quad
from tests.render.studio import (
    ABOVE,
    FIELD,
    FRONT,
    MULTISAMPLED,
    PLAIN,
    SIZE,
    SKY,
    at,
    draw,
    photograph,
    showing,
    unlit,
)
from vrguide.assets.model import Mesh, Model, Node
from vrguide.frame import Caption, FieldOfView, Frame, FrameInput, Panel, Snapshot, TeleportAim, View
from vrguide.render.detail import LOW, SOFTWARE_STEPS
from vrguide.render.gl import Objects, is_software
from vrguide.render.governor import Stopwatch
from vrguide.render.renderer import Renderer
from vrguide.space import Pose, yaw_pitch_rotation
from vrguide_devices.offscreen import Offscreen

CAPTIONS = (Caption("Guide", "Welcome to the castle."),)
WHITE_WALL = model_of(quad((0, 0, -20), (90, 0, 0), (0, 90, 0), unlit(1, 1, 1)))


def eyes(target, head=FRONT, fields=(FIELD, FIELD)):
    half, height = target.size[0] // 2, target.size[1]
    return tuple(
        View(head @ Pose((x, 0, 0)), field, target.framebuffer, (left, 0, half, height))
        for x, left, field in zip((-0.032, 0.032), (0, half), fields, strict=True)
    )


def middle_column(mask):
    return np.nonzero(mask)[1].mean()


@pytest.mark.parametrize(
    "detail", [PLAIN, MULTISAMPLED, replace(PLAIN, scale=0.5)], ids=["plain", "multisampled", "scaled"]
)
def test_two_eyes_in_one_pass_see_what_each_sees_alone(detail):
    scene = model_of(
        floor(height=-1), quad((0.1, 0, 1.5), (0.1, 0, 0), (0, 0.2, 0)), quad((2, 0, 0), (0.5, 0, 0.5))
    )
    canted = FieldOfView(-0.9, 0.6, 0.7, -0.8), FieldOfView(-0.6, 0.9, 0.7, -0.8)
    with Offscreen(2 * SIZE, SIZE) as target, Renderer(scene, {}, SKY, detail=detail) as renderer:
        views = eyes(target, fields=canted)
        together = draw(renderer, target, views=views)
        apart = [draw(renderer, target, views=(view,)) for view in views][-1]
    assert np.abs(together - apart).mean() < 0.5
    assert np.abs(together[:, :SIZE] - together[:, SIZE:]).mean() > 3


def test_a_linear_target_gets_light_and_not_its_encoding(target):
    view = View(FRONT, FIELD, target.framebuffer, (0, 0, SIZE, SIZE), linear=True)
    picture = photograph(target, model_of(quad(material=unlit(0.5, 0.2, 1))), views=(view,))
    assert at(picture, (0, 0, 0)) == pytest.approx([128, 51, 255], abs=1)


@pytest.mark.parametrize(("fade", "level"), [(0, 255), (0.5, 128), (1, 0)])
def test_the_picture_fades_to_black(target, fade, level):
    assert np.abs(photograph(target, WHITE_WALL, fade=fade) - level).max() <= 1


def test_a_frame_with_no_views_or_no_area_draws_nothing(target):
    before = photograph(target, WHITE_WALL)
    with Renderer(None, {}, SKY) as renderer:
        for views in ((), (View(FRONT, FIELD, target.framebuffer, (0, 0, 0, 0)),)):
            renderer.draw(Snapshot(0, Pose(), FRONT), Frame(FrameInput(0, FRONT), views))
    assert (target.read() == before).all()


def test_captions_are_sharp_light_on_dark_at_the_bottom_however_coarse_the_scene():
    with Offscreen(640, 360) as target:
        fine, coarse = (
            photograph(target, WHITE_WALL, captions=CAPTIONS, detail=replace(PLAIN, scale=scale))
            for scale in (1, 0.25)
        )
    rows, columns = np.nonzero(fine[..., 0] < 90)
    assert rows.min() > 270
    assert columns.mean() == pytest.approx(320, abs=3)
    assert (fine[rows.min() + 4 : rows.max() - 4, columns.min() + 4 : columns.max() - 4] > 230).any()
    assert (fine == coarse).all()


def test_a_panel_of_many_rows_fits_the_screen():
    panel = Panel("Help", tuple((f"Key {number}", "does something " * 4) for number in range(30)))
    with Offscreen(640, 360) as target:
        rows, columns = np.nonzero(photograph(target, WHITE_WALL, panel=panel)[..., 0] < 90)
    assert 0 < rows.min() < rows.max() < 359
    assert 0 < columns.min() < columns.max() < 639


def test_in_a_headset_captions_hang_beyond_arms_length_and_follow_only_a_real_turn():
    def column(picture, eye=0):
        return middle_column(picture[:, 400 * eye : 400 * (eye + 1), 0] < 90)

    with Offscreen(800, 400) as target, Renderer(WHITE_WALL, {}, SKY, detail=PLAIN) as renderer:
        still, glancing, turned = (
            draw(
                renderer,
                target,
                views=eyes(target, FRONT @ Pose(orientation=yaw_pitch_rotation(yaw))),
                captions=(Caption("", "Welcome"),),
                time=time,
            )
            for yaw, time in ((0, 0), (0.1, 2), (0.5, 4))
        )
    assert 1 < 0.064 * 200 / (column(still) - column(still, 1)) < 2
    assert column(glancing) - column(still) == pytest.approx(200 * np.tan(0.1), abs=2)
    assert column(turned) - column(still) < 200 * np.tan(0.2)


@pytest.mark.parametrize(("allowed", "channel"), [(True, 1), (False, 0)])
def test_the_teleport_ring_is_green_or_red_where_the_arc_lands(allowed, channel):
    aim = TeleportAim(np.array([(1.9, 0.6, 0), (2, 0.3, 0), (2, 0, 0)], float), allowed)
    with Offscreen(512, 512) as target:
        marked = showing(photograph(target, None, ABOVE, aim=aim), channel)
    assert middle_column(marked) == pytest.approx(256 + 128, abs=8)


def test_the_teleport_ring_lies_on_a_slope_and_is_not_buried():
    aim = TeleportAim(np.array([(0, 0.3, 0), (0, 0, 0)], float), True)
    with Offscreen(512, 512) as target:
        marked = showing(
            photograph(target, model_of(quad(right=(3, 1.5, 0), up=(0, 0, -3))), ABOVE, aim=aim), 1
        )
    assert marked[:, 270:].sum() == pytest.approx(marked[:, :242].sum(), rel=0.4)
    assert marked[:, 270:].sum() > 50


def test_pythons_work_does_not_grow_with_the_number_of_objects(target):
    def calls(count):
        places = np.random.default_rng(0).uniform(-30, 30, (count, 3))
        scene = Model(
            tuple(Node(mesh=0, translation=tuple(place)) for place in places), (Mesh("", (quad(),)),)
        )
        events = []
        with Renderer(scene, {}, SKY, detail=PLAIN) as renderer:
            draw(renderer, target)
            sys.setprofile(lambda *_: events.append(1))
            draw(renderer, target)
            sys.setprofile(None)
            assert 0 < renderer.triangles < 2 * count / 3  # what lies outside the view is culled
        return len(events)

    assert calls(3000) <= 1.05 * calls(60)


def test_left_to_itself_in_software_it_starts_low(target):
    with Renderer(None, {}, SKY) as renderer:
        if not is_software():
            pytest.skip("this is a graphics card")
        assert renderer.detail == LOW
        for _ in range(20):
            draw(renderer, target)
        assert renderer.detail in SOFTWARE_STEPS


def test_timer_queries_report_every_frame_without_waiting(target):
    with Objects() as objects:
        stopwatch = Stopwatch(objects, software=False)
        for _ in range(3):
            with stopwatch.timing():
                GL.glClear(GL.GL_COLOR_BUFFER_BIT)
        GL.glFinish()
        assert len(stopwatch.collect()) == 3


def test_leaving_frees_everything_and_stays_clean(target):
    photograph(target, None, captions=CAPTIONS)
    GL.glUseProgram(0)
    assert not any(
        GL.glIsTexture(name) or GL.glIsBuffer(name) or GL.glIsProgram(name) for name in range(1, 200)
    )
    assert GL.glGetError() == GL.GL_NO_ERROR
