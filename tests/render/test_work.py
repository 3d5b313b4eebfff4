"""What a frame costs, counted and never timed."""

import sys
from dataclasses import replace

import numpy as np
import pytest
from numba.core.dispatcher import Dispatcher
from OpenGL import GL

from tests.assets.shapes import floor, model_of, quad, signboard
from tests.render.studio import FIELD, FRONT, PLAIN, SIZE, SKY, actor, at, draw, showing, unlit
from vrguide.frame import NEAR, Caption, FieldOfView, View
from vrguide.render import (
    camera,
    cast,
    draws,
    governor,
    hands,
    lamps,
    scenery,
    shadows,
    skinning,
    skylight,
    submitting,
)
from vrguide.render.camera import camera_of
from vrguide.render.draws import BLENDED, CUT, LEFT_OUT, OPAQUE, as_commands
from vrguide.render.gl import Objects
from vrguide.render.renderer import Renderer
from vrguide.render.skylight import LightMeter, Skylight
from vrguide.render.work import HEADSET_BUDGET, Work, excesses
from vrguide.space import Pose, unit

BOARD = signboard()


def row_of(count):
    return tuple(replace(actor(BOARD, (0.01 * n, -1, -0.1 * n)), actor=str(n)) for n in range(count))


def test_a_crowd_takes_no_more_calls_than_a_few_and_every_pass_is_counted(target):
    eyes = tuple(View(FRONT, FIELD, target.framebuffer, (x, 0, SIZE // 2, SIZE)) for x in (0, SIZE // 2))
    calls, works = {}, {}
    with Renderer(model_of(floor(height=-1)), {"model": BOARD}, SKY, detail=PLAIN) as renderer:
        for count in (0, 1, 10, 100):
            shown = {"views": eyes, "actors": row_of(count), "captions": (Caption("", "Hello"),)}
            draw(renderer, target, **shown)
            calls[count] = events = []
            sys.setprofile(lambda *_, events=events: events.append(1))
            draw(renderer, target, **shown)
            sys.setprofile(None)
            works[count] = renderer.work
        with pytest.raises(ValueError, match="not those of his model"):
            draw(renderer, target, actors=(replace(actor(BOARD), morph_weights=np.zeros(0, "f4")),))
    assert works[0].triangles == 2 * 2  # the floor, in each eye
    assert works[1].triangles - works[0].triangles == 2 * 3  # a board in each eye and in its shadow map
    assert works[100].draw_calls == works[10].draw_calls
    assert len(calls[100]) < len(calls[10]) + 3 * 90  # a look-up for each, with its return
    modules = (camera, cast, draws, hands, lamps, scenery, shadows, skinning, skylight, submitting)
    kernels = [each for module in modules for each in vars(module).values() if isinstance(each, Dispatcher)]
    assert max(len(kernel.signatures) for kernel in kernels) == 1  # or one was compiled in mid-visit


def test_models_that_are_skinned_together_keep_their_own_shapes_and_morphs(target):
    red, green = signboard(unlit(1, 0, 0)), signboard(unlit(0, 1, 0))
    actors = (
        replace(actor(green, (-1, -2, -1), morph=1.0), actor="a", model="green"),
        replace(actor(red, (0, -2, -1)), actor="b", model="red"),
        replace(actor(green, (1, -2, -1)), actor="c", model="green"),
    )
    with Renderer(model_of(floor(height=-2)), {"red": red}, SKY, detail=PLAIN) as renderer:
        draw(renderer, target, actors=actors[1:2])
        renderer.add_figure("green", green)
        picture = draw(renderer, target, actors=actors)
    colours = showing(picture, 0) + 2 * showing(picture, 1)
    assert [[at(colours, (x, y, -1)) for x in (-1, 0, 1)] for y in (-1, 0.5)] == [[2, 1, 2], [2, 0, 0]]


def test_texture_memory_counts_levels_layers_and_samples(target):
    with Objects() as objects:
        GL.glTextureStorage2D(objects.texture(), 2, GL.GL_RGBA8, 64, 32)
        GL.glTextureStorage3D(objects.texture(GL.GL_TEXTURE_2D_ARRAY), 1, GL.GL_DEPTH_COMPONENT32F, 8, 8, 3)
        objects.renderbuffer(10, 10, GL.GL_RGBA8, 4)
        assert objects.image_bytes == 4 * (64 * 32 + 32 * 16 + 8 * 8 * 3 + 10 * 10 * 4)
    assert excesses(Work(10**8, 1, 10**4), HEADSET_BUDGET) == ["triangles", "MB of textures"]


def test_timer_queries_that_are_over_the_budget_lower_the_resolution_first(target):
    chooser = governor.governor_for(software=False)
    first = chooser.detail
    with Objects() as objects, Renderer(None, {}, SKY, detail=PLAIN) as renderer:
        stopwatch = governor.Stopwatch(objects, software=False)
        for _ in range(3 * 12):
            with stopwatch.timing():
                draw(renderer, target)
            GL.glFinish()
            for cost in stopwatch.collect():
                chooser.observe(cost, 1e-9, 0.0)
    assert chooser.detail.drawn_size(1000, 1000) == (700, 700)
    assert (chooser.detail.shading, chooser.detail.shadows) == (first.shading, first.shadows)


@pytest.mark.parametrize("seed", range(5))
def test_commands_hold_each_draw_once_and_in_order(seed):
    random, stages = np.random.default_rng(seed), np.array([CUT, OPAQUE, BLENDED, LEFT_OUT, OPAQUE, BLENDED])
    batches, far = random.integers(0, 6, 80), random.permutation(80) * 1000
    given = np.stack([batches, np.arange(80), random.integers(1, 9, 80), np.arange(80) * 7, far], axis=1)
    commands, stretches, triangles = as_commands(given, np.arange(6), stages, 2)

    def key(row):
        batch = batches[row]
        return stages[batch], -far[row] if stages[batch] == BLENDED else far[batches == batch].min(), far[row]

    rows = sorted((row for row in range(80) if batches[row] != 3), key=key)
    assert commands.tolist() == [[3 * given[row, 2], 2, 3 * row, 7 * row, 0] for row in rows]
    assert np.repeat(stretches[:, 1], stretches[:, 3]).tolist() == batches[rows].tolist()
    assert triangles == given[rows, 2].sum()


@pytest.mark.parametrize("seed", range(5))
def test_a_camera_projects_and_culls_as_its_field_says(seed):
    random = np.random.default_rng(seed)
    eye = Pose(tuple(random.uniform(-50, 50, 3)), tuple(unit(random.normal(size=4))))
    field = FieldOfView(*(random.uniform(0.3, 1.1, 4) * (-1, 1, 1, -1)))
    seeing = camera_of(Pose(), [View(eye, field, 0, (0, 0, 8, 8))])
    screen, depths = random.uniform(-2, 2, (200, 2)), random.uniform(1, 30, (200, 1))
    low, high = np.tan([field.left, field.down]), np.tan([field.right, field.up])
    ahead = np.hstack([(low + (high - low) * (screen + 1) / 2) * depths, -depths])
    points = np.array([eye.apply(point) for point in ahead])
    clip = np.hstack([points - seeing.origin, np.ones((200, 1))]) @ seeing.clip_from_local[0].T
    assert clip[:, :3] / clip[:, 3:] == pytest.approx(np.hstack([screen, NEAR / depths]))
    assert (seeing.sees(points, np.zeros((200, 3))) == (np.abs(screen).max(axis=1) < 1)).all()


@pytest.mark.parametrize("seed", range(5))
def test_the_nearest_lamps_in_view_shine_and_the_last_fades_as_another_comes_as_near(seed):
    random, seeing = np.random.default_rng(seed), camera_of(Pose(), [View(Pose(), FIELD, 0, (0, 0, 8, 8))])
    places, reaches = random.uniform(-9, 9, (60, 3)), np.full((60, 3), 2.0)
    rows = lamps.nearest_lamps(seeing.planes, seeing.origin, places, reaches, np.eye(4)[[0] * 60], 0.0, 4)
    seen = places[seeing.sees(places, reaches)]
    nearest = seen[np.argsort(np.linalg.norm(seen, axis=1))]
    assert rows[:, 0] == pytest.approx(np.hstack([nearest[:4], np.full((4, 1), 1 / 4)]))
    gap = np.linalg.norm(nearest[4]) - np.linalg.norm(nearest[3])
    assert rows[:, 1, 0] == pytest.approx([1, 1, 1, min(gap / 2, 1)])


def test_someone_who_walks_under_a_roof_is_lit_as_if_measured_in_every_frame():
    roof = quad((5, 2.5, 0), (5, 0, 0), (0, 0, 5))
    sky = Skylight(roof.positions, roof.triangles)
    meter, errors = LightMeter(sky), []
    for step, x in enumerate(np.arange(-4, 4, 1.4 / 90)):
        names = ["walker", "other"] if step < 300 else ["newcomer", "walker"]
        points = np.array(
            [(x, 1.6, 0) if name == "walker" else (-30 * (name == "other"), 1.6, 0) for name in names]
        )
        errors.append(np.abs(meter.read(names, points, np.full(2, 3.0), np.arange(2)) - sky.at(points)).max())
    assert 0 < max(errors) < 0.06
