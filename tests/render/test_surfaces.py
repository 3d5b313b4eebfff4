from dataclasses import replace

import numpy as np
import pytest

from tests.assets.shapes import MATTE, floor, model_of, quad, signboard, texture
from tests.render.studio import (
    ABOVE,
    MULTISAMPLED,
    PLAIN,
    SKY,
    actor,
    at,
    draw,
    photograph,
    showing,
    unlit,
)
from vrguide.assets.model import Light, Material, Mesh, Model, Node
from vrguide.errors import InputError
from vrguide.render.renderer import Renderer
from vrguide.site.sky import Sky
from vrguide.space import look_at, yaw_pitch_rotation

RED, GREEN = unlit(1, 0, 0), unlit(0, 1, 0)
EITHER_PATH = pytest.mark.parametrize("detail", [PLAIN, MULTISAMPLED], ids=["deferred", "multisampled"])


def test_unlit_colours_are_the_product_of_factor_and_vertex_colour_in_srgb(target):
    tinted = quad(material=unlit(1, 0.5, 0.2), colours=np.tile([1, 1, 0.5, 1], (4, 1)))
    assert at(photograph(target, model_of(tinted)), (0, 0, 0)) == pytest.approx([255, 188, 89], abs=1)


def test_a_texture_is_upright_and_can_be_moved(target):
    corners = [[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [0, 0, 0]]]
    for offset, top_left in (((0, 0), [255, 0, 0]), ((0.5, 0), [0, 255, 0]), ((0, 0.5), [0, 0, 255])):
        material = unlit(1, 1, 1, colour_map=texture(corners, nearest=True, offset=offset))
        assert at(photograph(target, model_of(quad(material=material))), (-0.5, 0.5, 0)).tolist() == top_left


@pytest.mark.parametrize(
    ("scale", "double_sided", "seen"),
    [
        ((1, 1, 1), False, True),
        ((-1, 1, 1), False, True),
        ((1, 1, -1), False, False),
        ((1, 1, -1), True, True),
    ],
)
def test_backs_are_hidden_unless_double_sided_and_a_mirror_keeps_the_front(target, scale, double_sided, seen):
    picture = photograph(
        target, model_of(quad(material=replace(RED, double_sided=double_sided)), scale=scale)
    )
    assert showing(picture, 0).any() == seen


@EITHER_PATH
def test_depth_tells_things_apart_from_six_centimetres_to_twenty_kilometres(target, detail):
    near = quad((-0.03, 0, 1.94), (0.01, 0, 0), (0, 0.01, 0), GREEN)
    far, behind = (
        quad((0, 0, z), (4000, 0, 0), (0, 4000, 0), m) for z, m in ((-20000, GREEN), (-20001, RED))
    )
    picture = photograph(target, model_of(behind, far, near), detail=detail)
    assert at(picture, (-0.03, 0, 1.94)).tolist() == at(picture, (0, 0, -20000)).tolist() == [0, 255, 0]
    assert not showing(picture, 0).any()


def test_blended_surfaces_are_laid_from_far_to_near(target):
    panes = [
        quad((0, 0, 0.2), material=unlit(1, 0, 0, 0.5, alpha_mode="BLEND")),
        quad((0, 0, 0.1), material=unlit(0, 1, 0, 0.5, alpha_mode="BLEND")),
        quad(material=unlit(0, 0, 0)),
    ]
    assert at(photograph(target, model_of(*panes)), (0, 0, 0)) == pytest.approx([128, 64, 0], abs=2)


@EITHER_PATH
def test_a_mask_covers_as_much_from_afar(target, detail):
    leaves = np.full((512, 512, 4), 255)
    leaves[..., 3] = 255 * (np.random.default_rng(0).random((512, 512)) < 0.3)
    material = unlit(1, 1, 1, alpha_mode="MASK", colour_map=texture(leaves))
    picture = photograph(
        target, model_of(quad(material=material), quad((0, 0, -0.01), material=unlit(0, 0, 0))), detail=detail
    )
    assert 0.18 < picture[40:88, 40:88].mean() / 255 < 0.4


@EITHER_PATH
def test_slanting_edges_are_smoothed(target, detail):
    white = quad((0, 0, 0.1), (0.6, 0.1, 0), (-0.1, 0.6, 0), unlit(1, 1, 1))
    grey = photograph(target, model_of(white, quad(material=unlit(0, 0, 0))), detail=detail)[36:92, 36:92, 0]
    assert np.count_nonzero((grey > 40) & (grey < 215)) > 40


@pytest.mark.parametrize(("bump", "sun"), [([218, 128, 218], (1, 0, 0.3)), ([128, 218, 218], (0, 1, 0.3))])
def test_a_normal_maps_red_leans_right_and_its_green_leans_up(target, bump, sun):
    def brightness(material):
        return at(photograph(target, model_of(quad(material=material)), sky=Sky(sun)), (0, 0, 0)).sum()

    assert brightness(replace(MATTE, normal_map=texture([[bump]]))) > brightness(MATTE) + 40


def test_a_surface_without_normals_is_lit_by_its_plane(target):
    lit = [
        at(photograph(target, model_of(each), ABOVE), (0, 0, 0), ABOVE)
        for each in (floor(), replace(floor(), normals=None))
    ]
    assert lit[0] == pytest.approx(lit[1], abs=2)


def test_polished_metal_mirrors_the_sky(target):
    eye = look_at((0, 2, 2), (0, 0, 0))
    red, _, blue = at(
        photograph(target, model_of(floor(material=Material(roughness=0.05))), eye), (0, 0, 0), eye
    )
    assert blue > red + 60


def test_both_ways_of_lighting_agree(target):
    scene = model_of(floor(), floor(0.5, 1))
    deferred, forward = (photograph(target, scene, ABOVE, detail=each) for each in (PLAIN, MULTISAMPLED))
    assert np.abs(deferred - forward).mean() < 1.5


@EITHER_PATH
def test_a_shadow_falls_where_the_sun_puts_it_and_nowhere_else(target, detail):
    picture = photograph(target, model_of(floor(), floor(0.4, 2)), ABOVE, detail=detail)
    assert at(picture, (2, 0, 0), ABOVE).sum() < 0.8 * at(picture, (-2, 0, 0), ABOVE).sum()
    assert np.ptp(picture[:, :40, 0]) <= 2


def test_shadows_follow_a_visitor_who_walks_far(target):
    scene = model_of(floor(500), quad((300, 2, 0), (0.4, 0, 0), (0, 0, -0.4)))
    there = look_at((300, 4, 1e-6), (300, 0, 0))
    with Renderer(scene, {}, SKY, detail=PLAIN) as renderer:
        draw(renderer, target, ABOVE)
        picture = draw(renderer, target, there)
    assert at(picture, (302, 0, 0), there).sum() < 0.8 * at(picture, (298, 0, 0), there).sum()


def test_a_lamp_lights_only_within_its_reach(target):
    scene = model_of(floor())
    lamp = Node(translation=(-2, 0.5, 0), light=Light((1, 0, 0), 5, 2))
    gain = photograph(target, replace(scene, nodes=(*scene.nodes, lamp)), ABOVE) - photograph(
        target, scene, ABOVE
    )
    assert at(gain, (-2, 0, 0), ABOVE)[0] > 30
    assert not gain[:, 70:].any()


def test_levels_of_detail_hand_over_at_their_limit_which_shrinks_with_reach(target):
    nodes = (Node(mesh=0, draw_range=(0, 5)), Node(mesh=1, draw_range=(5, 20)), Node(mesh=0, visible=False))
    scene = Model(nodes, (Mesh("near", (quad(material=RED),)), Mesh("far", (quad(material=GREEN),))))

    def shown(distance, reach=1.0):
        picture = photograph(
            target, scene, look_at((0, 0, distance), (0, 0, 0)), detail=replace(PLAIN, reach=reach)
        )
        return [showing(picture, channel).any() for channel in (0, 1)]

    assert [shown(4.9), shown(5), shown(21), shown(3, 0.5)] == [[1, 0], [0, 1], [0, 0], [0, 1]]


@pytest.mark.parametrize(
    "material", [replace(RED, sway=0.5), unlit(0.5, 0.2, 0, flicker=1.0)], ids=["sway", "flicker"]
)
def test_wind_and_flames_move_with_the_snapshots_time_alone(target, material):
    with Renderer(model_of(quad(material=material)), {}, SKY, detail=PLAIN) as renderer:
        first, later, again = (draw(renderer, target, time=time) for time in (0, 1.3, 0))
    assert np.abs(first - later).max() > 20
    assert (first == again).all()


def test_each_actor_of_one_model_has_its_own_pose_and_morphs(target):
    board, eye = signboard(RED), look_at((0, 1, 4), (0, 1, 0))
    actors = (actor(board, (-1, 0, 0)), actor(board, (1, 0, 0), morph=1.0), actor(board, (0, 0, 90)))
    picture = photograph(target, None, eye, character=board, actors=actors)
    points = [(-1, 1.8, 0), (-1, 2.5, 0), (1, 2.8, 0), (0, 1, 0)]
    assert [at(showing(picture, 0), point, eye) for point in points] == [True, False, True, False]


def test_actors_of_one_model_come_and_go_from_frame_to_frame(target):
    board, eye = signboard(RED), look_at((0, 1, 6), (0, 1, 0))
    places = [(x, 0, 0) for x in (-4, -2, 0, 2, 4)]
    with Renderer(None, {"model": board}, SKY, detail=PLAIN) as renderer:
        for count in 0, 1, 3, 5, 2, 0:
            picture = draw(renderer, target, eye, actors=tuple(actor(board, p) for p in places[:count]))
            shown = [at(showing(picture, 0), (x, 1.5, 0), eye) for x, _, _ in places]
            assert shown == [True] * count + [False] * (5 - count)


def test_a_thing_hung_on_a_joint_goes_with_it(target):
    board = signboard()
    hat = Mesh("hat", (quad(right=(0.2, 0, 0), up=(0, 0.2, 0), material=GREEN),))
    board = replace(
        board,
        nodes=(*board.nodes, Node(parent=0, translation=(0, 1.3, 0), mesh=1)),
        meshes=(*board.meshes, hat),
    )
    eye = look_at((0, 1, 4), (0, 1, 0))
    picture = photograph(target, None, eye, character=board, actors=(actor(board, (2, 0, 0)),))
    assert at(showing(picture, 1), (2, 2.3, 0), eye)


def test_an_actors_shadow_moves_with_him_even_when_he_is_out_of_view(target):
    board, sideways = signboard(), yaw_pitch_rotation(np.pi / 2)
    with Renderer(model_of(floor()), {"model": board}, SKY, detail=PLAIN) as renderer:
        for x, z in ((0, 2), (-4.6, -1)):
            picture = draw(renderer, target, ABOVE, actors=(actor(board, (x, 0, z), orientation=sideways),))
            assert at(picture, (x + 1.5, 0, z), ABOVE).sum() < 0.8 * at(picture, (1.5, 0, -3), ABOVE).sum()
    assert at(picture, (1.5, 0, 2), ABOVE) == pytest.approx(at(picture, (1.5, 0, -3), ABOVE), abs=2)


def test_an_actor_under_a_roof_is_dimmer_than_in_open_shade_but_not_black(target):
    board, eye = signboard(), look_at((0, 1, 14), (0, 1, 0))
    shade, roofed = (
        at(
            photograph(target, scene, eye, character=board, actors=(actor(board),), sky=Sky((0, 1, -1))),
            (0, 1, 0),
            eye,
        )
        for scene in (model_of(floor()), model_of(floor(), floor(9, 2.5)))
    )
    assert 0.45 * shade.sum() < roofed.sum() < 0.8 * shade.sum()


def test_a_character_without_a_skeleton_is_refused(target):
    with pytest.raises(InputError, match="no skin"):
        photograph(target, None, character=model_of(quad()))


def test_scenery_of_too_many_instances_is_refused_before_it_is_built(target):
    heavy = replace(quad(), triangles=np.zeros((100_000, 3), int))
    with pytest.raises(InputError, match="30,000,000 triangles"):
        photograph(target, Model((Node(mesh=0),) * 300, (Mesh("heavy", (heavy,)),)))
