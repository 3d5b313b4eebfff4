"""Expected figures and colours come from the samples' own descriptions and screenshots."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from tests.assets.shapes import model_of, quad, signboard
from tests.render.studio import SIZE, photograph, showing, unlit
from tests.support.program import Program
from tests.support.waiting import wait_until
from vrguide.app.view import Orbit, clip_pose, describe, picture, save_picture
from vrguide.assets.gltf_reader import read_model
from vrguide.assets.gltf_writer import write_glb
from vrguide.assets.model import Channel, Clip, Model
from vrguide.assets.rigging import with_one_skin
from vrguide.errors import InputError
from vrguide_devices.offscreen import Offscreen
from vrguide_devices.window_input import WindowInput

FIGURES = {  # triangles, joints, morph targets, animations
    "AlphaBlendModeTest": (61, 0, 0, 0),
    "AnimatedMorphCube": (12, 0, 2, 1),
    "BoxInterleaved": (12, 0, 0, 0),
    "Fox": (576, 24, 0, 3),
    "InterpolationTest": (110, 0, 0, 9),
    "MetalRoughSpheresNoTextures": (1_040_409, 0, 0, 0),
    "NegativeScaleTest": (7724, 0, 0, 0),
    "RiggedFigure": (256, 19, 0, 1),
    "SimpleSkin": (8, 2, 0, 1),
    "SimpleSparseAccessor": (12, 0, 0, 0),
    "TextureTransformTest": (24, 0, 0, 0),
    "TriangleWithoutIndices": (1, 0, 0, 0),
    "Unicode❤♻Test": (2, 0, 0, 0),
    "UnlitTest": (88, 0, 0, 0),
    "VertexColorTest": (36, 0, 0, 0),
}


@pytest.fixture
def copies(reference_data):
    def paths(name):
        found = sorted((reference_data / "gltf" / name).glob("glTF*/*.gl*"))
        return sorted(found, key=lambda path: "Draco" in path.parent.name)

    return paths


@pytest.fixture
def shown(copies):
    return lambda name: picture(read_model(copies(name)[0]), (400, 300)).astype(int)


def patches(mask, least=12):
    """The middles (row, column) of the connected patches."""
    labels, count = ndimage.label(mask)
    large = [label for label in range(1, count + 1) if np.count_nonzero(labels == label) >= least]
    return np.reshape(ndimage.center_of_mass(mask, labels, large), (-1, 2))


@pytest.mark.parametrize("name", FIGURES)
def test_every_copy_of_a_sample_has_its_figures(copies, name):
    found = [describe(read_model(path)) for path in copies(name)]
    assert found
    for each in found:
        assert (each["triangles"], each["joints"], each["morph_targets"], each["animations"]) == FIGURES[name]
        assert np.allclose(each["bounds"], found[0]["bounds"], atol=1e-3)


def test_sparse_values_raise_the_peaks(copies):
    assert describe(read_model(copies("SimpleSparseAccessor")[0]))["bounds"] == [[0, 0, 0], [6, 4, 0]]


@pytest.mark.parametrize("name", ["CesiumMan.glb", "mesh2motion_human-male.glb"])
def test_skinned_people_stand_upright_on_the_ground(reference_data, name):
    low, high = describe(read_model(reference_data / "people" / name))["bounds"]
    assert low[1] == pytest.approx(0, abs=0.01)
    assert 1.4 < high[1] < 1.9


def test_unlit_shapes_are_pure_orange_and_blue(shown):
    pixels = shown("UnlitTest")
    for colour in ((255, 128, 0), (0, 128, 255)):
        assert np.mean(np.abs(pixels - colour).max(axis=2) <= 1) > 0.1


def test_vertex_colours_leave_one_tick_of_each_colour_in_each_row(shown):
    pixels = shown("VertexColorTest")
    red, green = patches(showing(pixels, 0)), patches(showing(pixels, 1))
    assert len(red) == len(green) == 2
    assert red[:, 1].max() < green[:, 1].min()


def test_negative_scales_show_six_ticks_and_no_cross(shown):
    pixels = shown("NegativeScaleTest")
    assert len(patches(pixels[..., 1] - pixels[..., [0, 2]].max(axis=2) > 40)) == 6
    assert not showing(pixels, 0).any()


def test_alpha_modes_show_no_red_warning_and_rising_cutoffs(shown):
    pixels = shown("AlphaBlendModeTest")
    assert len(patches(showing(pixels, 0), 4)) == 0
    yellow_or_cyan = pixels[..., 1] - pixels[..., [0, 2]].min(axis=2) > 55
    stripes = ndimage.binary_closing(yellow_or_cyan, np.ones((7, 3)))
    panes = sorted(ndimage.find_objects(ndimage.label(stripes)[0]), key=lambda box: box[1].start)
    heights = [rows.stop - rows.start for rows, columns in panes if columns.stop - columns.start > 25]
    assert np.divide(heights[-3:], heights[0]) == pytest.approx([0.75, 0.5, 0.25], abs=0.08)


def test_texture_offsets_pick_green_blue_and_cyan_and_the_arrow_turns_towards_its_tick(shown):
    pixels = shown("TextureTransformTest")
    assert [(pixels[35, column] > 90).tolist() for column in (30, 160, 280)] == [
        [0, 1, 0],
        [0, 0, 1],
        [0, 1, 1],
    ]
    rows, columns = np.nonzero(pixels[150:258, 22:125].max(axis=2) < 40)
    assert np.degrees(np.arctan(np.polyfit(rows, columns, 1)[0])) == pytest.approx(22.5, abs=4)


def test_the_fox_is_orange_and_framed(shown):
    pixels = shown("Fox")
    rows, columns = np.nonzero(pixels[..., 0] - pixels[..., 2] > 60)
    assert np.ptp(columns) > 200
    assert 0 < rows.min() < rows.max() < 299
    assert 0 < columns.min() < columns.max() < 399


def test_default_morph_weights_count_in_the_bounds():
    board = signboard()
    raised = replace(board, meshes=(replace(board.meshes[0], morph_weights=(0.5,)),))
    assert describe(raised)["bounds"][1][1] == pytest.approx(2.5)


@pytest.mark.parametrize("size", [1e-5, 1e5])
def test_a_model_of_any_size_or_place_fills_the_picture(size):
    model = model_of(quad(material=unlit(1, 0, 0)), scale=(size, size, size), translation=(9 * size, 0, 0))
    assert 0.7 < showing(picture(model, (64, 64)).astype(int), 0).mean() < 0.9


def test_a_clip_moves_an_unskinned_mirrored_node_and_loops():
    slide = Channel(0, "translation", "LINEAR", np.array([0.0, 2.0]), np.array([[-2.0, 0, 0], [2, 0, 0]]))
    model = model_of(quad(material=unlit(1, 0, 0)), scale=(-0.2, 0.2, 0.2))
    puppet = with_one_skin(replace(model, clips=(Clip("slide", (slide,)),)))
    with Offscreen(SIZE, SIZE) as target:
        actors = (clip_pose(puppet, puppet.clips[0], 3.5),)
        pixels = photograph(target, Model((), ()), character=puppet, actors=actors)
    assert patches(showing(pixels, 0))[0] == pytest.approx([SIZE / 2, SIZE * 3 / 4], abs=1)


def test_dragging_right_turns_the_model_right_and_the_wheel_comes_closer():
    given = WindowInput(
        held=frozenset({"mouse_left"}), pressed=frozenset(), motion=(50, 0), scroll=2, closing=False
    )
    x, _, z = Orbit((0, 0, 0), 0, 0, 4).steered(given, 0.1, 720).pose.position
    assert x < 0 < z < np.hypot(x, z) < 4


def test_an_empty_model_gives_an_empty_picture(tmp_path):
    save_picture(Model((), ()), tmp_path / "empty.png", (40, 30))
    assert Image.open(tmp_path / "empty.png").size == (40, 30)


@pytest.mark.parametrize("name", ["absent/picture.png", "picture.txt"])
def test_a_picture_that_cannot_be_written_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="picture"):
        save_picture(model_of(quad()), tmp_path / name, (40, 30))


def test_describing_needs_no_opengl():
    script = "import sys, vrguide.app.view; sys.exit('OpenGL' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.slow
def test_the_window_plays_a_clip_and_closes_on_escape(screen, tmp_path):
    slide = Channel(0, "translation", "LINEAR", np.array([0.0, 5.0]), np.array([[-1.0, 0, 0], [1, 0, 0]]))
    model = replace(model_of(quad(material=unlit(1, 0, 0))), clips=(Clip("slide", (slide,)),))
    (tmp_path / "slider.glb").write_bytes(write_glb(model))
    command = [sys.executable, "-c", "from vrguide.cli import main; main()", "view", "slider.glb"]
    with Program(command, screen.env, tmp_path) as program:
        window = screen.window("slider")

        def red():
            return showing(screen.picture(window).astype(int), 0).any(axis=0).tobytes()

        first = wait_until(lambda: 1 in (found := red()) and found, "the model")
        wait_until(lambda: red() != first, "it to move")
        screen.xdotool("windowfocus", window, "key", "Escape")
        assert program.finish() == 0, program.stderr
