"""Boards, beams, hands and captions over the site, and what a headset's compositor is given."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from OpenGL import GL

from tests.assets.shapes import model_of, quad, signboard
from tests.render.hands import joints
from tests.render.studio import FIELD, MULTISAMPLED, PLAIN, SKY, actor, showing, unlit
from vrguide.frame import NEAR, Beam, Board, Caption, Frame, FrameInput, Hand, Snapshot, View
from vrguide.render.gl import Objects
from vrguide.render.placing import clear_of
from vrguide.render.renderer import Renderer
from vrguide.settings import CaptionStyle, Side
from vrguide.space import Pose, yaw_pitch_rotation
from vrguide_devices.offscreen import Offscreen

SIDE, APART = 240, 0.064  # an eye's pixels, and the metres between the eyes
HEAD = Pose((0, 1.6, 0))
RED = np.full((32, 64, 4), (255, 0, 0, 255), np.uint8)
CAPTION = Caption("Guide", "Welcome to the castle.")


def wall(distance, material=None, half=90):
    return quad((0, 1.6, -distance), (half, 0, 0), (0, half, 0), material or unlit(1, 1, 1))


FAR = model_of(wall(20))


class Headset:
    """Two eyes side by side, with a depth buffer."""

    def __init__(self, target, objects):
        self._target, self.time = target, 0.0
        depths = objects.plain_texture(*target.size, GL.GL_DEPTH_COMPONENT32F)
        GL.glNamedFramebufferTexture(target.framebuffer, GL.GL_DEPTH_ATTACHMENT, depths, 0)

    def see(self, renderer, *, eyes=2, hands=(), head=HEAD, linear=False, world=None, after=10, **frame):
        self.time += after
        views = tuple(
            View(head @ Pose((x, 0, 0)), FIELD, self._target.framebuffer, (left, 0, SIDE, SIDE), linear, True)
            for x, left in ((-APART / 2, 0), (APART / 2, SIDE))[:eyes]
        )
        snapshot = Snapshot(self.time, Pose(), head, **(world or {}))
        renderer.draw(snapshot, Frame(FrameInput(self.time, head, hands=hands), views, **frame))
        return np.hsplit(self._read(GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, np.uint8, 4).astype(int), 2)

    def metres(self):
        """For the left eye."""
        depths = self._read(GL.GL_DEPTH_COMPONENT, GL.GL_FLOAT, np.float32, 1)[:, :SIDE, 0]
        return NEAR / np.maximum(depths, 1e-9)

    def _read(self, layout, kind, dtype, channels):
        pixels = np.empty((SIDE, 2 * SIDE, channels), dtype)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self._target.framebuffer)
        GL.glReadPixels(0, 0, 2 * SIDE, SIDE, layout, kind, pixels)
        return pixels[::-1]


@pytest.fixture(scope="module")
def headset():
    with Offscreen(2 * SIDE, SIDE) as target, Objects() as objects:
        yield Headset(target, objects)


@pytest.fixture(scope="module")
def shared(headset):
    with Renderer(FAR, {}, SKY, detail=PLAIN) as renderer:
        yield renderer


@pytest.fixture
def renderer(headset, shared):
    shared.show(FAR)
    headset.see(shared)  # with no captions, so the next ones start afresh
    return shared


def middle(mask):
    rows, columns = np.nonzero(mask)
    return columns.mean() + 0.5, rows.mean() + 0.5


def pixel(point, eye=0):
    x, y, z = point[0] - (eye - 0.5) * APART, point[1] - 1.6, point[2]
    return SIDE / 2 * (1 - x / z), SIDE / 2 * (1 + y / z)


def red(picture):
    return showing(picture[..., :3], 0)


def dark(picture):
    return picture[..., :3].max(axis=2) < 90


def gold(picture):
    return (picture[..., 0] > 170) & (picture[..., 0] - picture[..., 2] > 80)


def test_a_board_stands_in_its_place_for_both_eyes_through_walls_and_fades(headset, renderer):
    renderer.show(model_of(wall(0.5)))
    board = Board(RED, Pose((0.3, 1.8, -1.5)), 0.6)
    for eye, picture in enumerate(headset.see(renderer, boards=(board,), world={"fade": 1.0, "vignette": 1})):
        assert middle(red(picture)) == pytest.approx(pixel((0.3, 1.8, -1.5), eye), abs=0.6)
        assert picture[..., 0].sum() / 255 == pytest.approx(48 * 24, rel=0.08)
        assert picture[..., 1].max() == 0


@pytest.mark.parametrize(("linear", "grey"), [(False, 128), (True, 55)])
def test_a_far_board_neither_sparkles_nor_shows_the_colour_of_its_clear_pixels(
    headset, renderer, linear, grey
):
    pixels = np.full((256, 512, 4), (0, 255, 0, 0), np.uint8)
    pixels[:, 128:384] = (0, 0, 0, 255)
    pixels[:, 128:384:2] = 255
    board = Board(pixels, Pose((0, 1.6, -2)), 1.23)
    left, _ = headset.see(renderer, boards=(board,), linear=linear, world={"fade": 1.0})
    assert np.abs(left[110:130, 108:135, 0] - grey).max() < 8
    assert (left[..., 1] == left[..., 0]).all()


def test_images_that_are_shown_no_more_are_let_go(headset, renderer):
    for _ in range(8):
        headset.see(renderer, boards=tuple(Board(RED.copy(), Pose((0, 1.6, -9)), 0.1) for _ in range(40)))
    assert sum(map(GL.glIsTexture, range(1, 800))) < 200


def test_a_beam_leads_to_its_dot_and_a_ring_fills_clockwise(headset, renderer):
    end = (0.0, 1.6, -1.0)
    ray, _ = headset.see(renderer, beams=(Beam((-0.03, 1.3, -0.3), end, lit=True),), world={"fade": 1.0})
    assert ray[120:220, :, 0].max(axis=1)[[0, 30, 60, 90]].min() > 100
    x, y = pixel(end)
    quarter, whole = (
        gold(headset.see(renderer, beams=(Beam(None, end, dwell=dwell),))[0]) for dwell in (0.25, 1.0)
    )
    assert middle(whole) == pytest.approx((x, y), abs=0.6)
    assert quarter.sum() == pytest.approx(whole.sum() / 4, rel=0.25)
    assert middle(quarter)[0] > x + 3
    assert middle(quarter)[1] < y - 3


def test_a_bare_hand_covers_its_joints_at_their_depth_and_lies_over_a_board(headset, renderer):
    places = joints(Pose((0.05, 1.5, -0.3), yaw_pitch_rotation(0, 1.4)), curl=0.0)
    board = Board(RED, Pose((0, 1.6, -1)), 4.0)
    left, _ = headset.see(renderer, hands=(Hand(Side.RIGHT, "bare", joints=places),), boards=(board,))
    metres = headset.metres()
    for place in places:
        column, row = map(int, pixel(place))
        assert left[row, column, 1] > 100
        assert metres[row, column] == pytest.approx(-place[2] - place[3], abs=0.015)
    assert red(left).mean() > 0.85


def test_a_controller_shows_what_is_pressed_and_untracked_things_are_not_drawn(headset, renderer):
    held = Hand(Side.LEFT, stage_from_aim=Pose((0.0, 1.5, -0.3)))
    still, pushed = (headset.see(renderer, hands=(each,))[0] for each in (held, replace(held, stick=(0, 1))))
    assert dark(still).sum() > 200
    assert gold(pushed).sum() > gold(still).sum() == 0
    for unseen in (
        Hand(Side.LEFT),
        replace(held, kind="mouse"),
        replace(held, stage_from_aim=Pose((0.0, 1.6, 0.3))),
        Hand(Side.LEFT, "bare", joints=np.full((26, 4), math.nan)),
    ):
        assert headset.see(renderer, hands=(unseen,))[0].min() == 255


def test_a_vignette_darkens_the_edges_and_more_as_it_grows(headset, renderer):
    none, some, full = (headset.see(renderer, world={"vignette": each})[0][..., 0] for each in (0, 0.4, 1))
    assert none.min() == 255
    assert none.mean() > some.mean() > full.mean()
    assert (full[0].max(), full[100:140, 100:140].min()) == (0, 255)


@pytest.mark.parametrize("detail", [replace(PLAIN, scale=0.5), MULTISAMPLED], ids=["scaled", "multisampled"])
def test_the_depth_layer_has_the_site_the_sky_and_boards(headset, detail):
    with Renderer(model_of(wall(7, half=3)), {}, SKY, detail=detail) as renderer:
        headset.see(renderer, boards=(Board(RED, Pose((0, 1.6, -1.5)), 0.3),))
    metres = headset.metres()
    assert [metres[120, 122], metres[90, 120]] == pytest.approx([1.5, 7], rel=0.001)
    assert metres[5, 5] > 1e6


def test_seen_through_only_virtual_things_have_alpha_and_the_present_hides_them_from_both_eyes(headset):
    scenery, present = (
        model_of(wall(7, unlit(1, 0, 0), 3)),
        model_of(quad((1, 1.6, -3), (1, 0, 0), (0, 2, 0))),
    )
    with Renderer(scenery, {}, SKY, detail=PLAIN, on_site=True, present=present) as renderer:
        for picture in headset.see(renderer, see_through=True):
            assert [list(picture[120, column]) for column in (5, 100)] == [[0, 0, 0, 0], [255, 0, 0, 255]]
            assert picture[120, 145, 0] == 0
        half, _ = headset.see(renderer, see_through=True, world={"fade": 0.5})
    assert half[120, 100] == pytest.approx([188, 0, 0, 128], abs=1)  # half the light, encoded
    assert half[5, 5, 3] == 0


def test_another_period_is_shown_at_once_with_its_own_shadows(headset):
    ground = quad((0, 0, -4), (9, 0, 0), (0, 0, -9))
    then, now = model_of(ground, quad((-2, 2, -4), (1, 0, 0), (0, 0, -1))), model_of(ground)
    with Renderer(now, {}, SKY, detail=PLAIN) as renderer:
        expected, _ = headset.see(renderer)
    with Renderer(then, {}, SKY, detail=PLAIN) as renderer:
        renderer.stock(now)
        before, _ = headset.see(renderer)
        renderer.show(now)
        after, _ = headset.see(renderer)
    assert before[168, 120, 0] < expected[168, 120, 0] - 20
    assert np.abs(after - expected)[130:].max() <= 2


@pytest.mark.parametrize("distance", [0.4, 0.8, 20])
def test_captions_are_nearer_than_the_wall_they_cover_and_keep_their_apparent_size(
    headset, renderer, distance
):
    far = dark(headset.see(renderer, world={"captions": (CAPTION,)})[0]).sum()
    renderer.show(model_of(wall(distance)))
    left, right = headset.see(renderer, world={"captions": (CAPTION,)})
    by_parallax = APART * SIDE / 2 / (middle(dark(left))[0] - middle(dark(right))[0])
    assert min(distance, 1.2) / 2 < by_parallax < min(distance, 1.3)
    assert headset.metres()[dark(left)].max() < distance
    assert dark(left).sum() == pytest.approx(far, rel=0.1)


def test_at_a_headsets_rate_new_words_come_one_frame_late_and_soon_heed_a_new_wall(headset, renderer):
    def words():
        return dark(headset.see(renderer, world={"captions": (CAPTION,)}, after=1 / 90)[0])

    assert [bool(words().any()) for _ in range(2)] == [False, True]
    renderer.show(model_of(wall(0.6)))
    *_, last = (words() for _ in range(6))
    assert headset.metres()[last].max() < 0.6
    assert not dark(headset.see(renderer, after=1 / 90)[0]).any()


def test_captions_that_would_cover_faces_lose_the_furthest_speakers_but_never_the_guide(headset, renderer):
    def seen(*captions):
        headset.see(renderer)
        return headset.see(renderer, world={"captions": captions})[0]

    guide = Caption("Guide", "Come here.", (0, 1.6, -9))
    near, far = (Caption("Smith", text, (0, 1.6, z), minor=True) for text, z in (("Yes.", -2), ("No.", -5)))
    assert (seen(guide, near, far) == seen(guide)).all()  # these eyes are so coarse that one fills the room
    assert (seen(far, near) == seen(near)).all()
    assert dark(seen(near)).any()


def test_captions_are_nearer_than_a_character_who_steps_up_to_her(headset):
    character = signboard()
    with Renderer(FAR, {"model": character}, SKY, detail=PLAIN) as renderer:
        world = {"actors": (actor(character, (0, 0, -0.7)),)}
        headset.see(renderer, world=world)
        behind = headset.metres()
        headset.see(renderer, world={**world, "captions": (CAPTION,)})
    covered = headset.metres() != behind
    assert headset.metres()[covered].max() < behind[covered].min() < 0.8


@pytest.mark.parametrize("eyes", [1, 2])
def test_an_arrow_rides_towards_the_speaker_unless_he_is_in_plain_sight(headset, renderer, eyes):
    def picture(x, z):
        caption = Caption("", CAPTION.text, (x, 1.6, z))
        return headset.see(renderer, eyes=eyes, world={"captions": (caption,)})[0]

    left, behind, aside, right = (middle(gold(picture(*at)))[0] for at in ((-3, 0), (0, 3), (2, -3), (3, 0)))
    assert left + 20 < behind < aside < right - 10
    assert not gold(picture(1, -3)).any()
    assert dark(picture(3, 0))[dark(picture(1, -3))].all()  # the card has not moved


@pytest.mark.parametrize("eyes", [1, 2])
def test_captions_can_be_hidden_enlarged_and_made_stark(headset, renderer, eyes):
    def card(**style):
        world = {"captions": (Caption("", "Welcome"),)}
        return headset.see(renderer, eyes=eyes, world=world, caption_style=CaptionStyle(**style))[0]

    assert not dark(card(shown=False)).any()
    assert dark(card(scale=1.8)).sum() > 1.4 * dark(card()).sum()
    assert card(high_contrast=True).min() == 0 < card().min()


@pytest.mark.parametrize(("eyes", "level", "width"), [(1, 0.7, 0.5), (2, 1.5, 0.8)])
def test_captions_make_way_for_a_board(headset, renderer, eyes, level, width):
    boards = (Board(RED, Pose((0, level, -1)), width),)
    alone = red(headset.see(renderer, eyes=eyes, boards=boards)[0])
    assert (dark(headset.see(renderer, eyes=eyes, world={"captions": (CAPTION,)})[0]) & alone).any()
    headset.see(renderer)
    both, _ = headset.see(renderer, eyes=eyes, boards=boards, world={"captions": (CAPTION,)})
    assert red(both).sum() == alone.sum()
    assert dark(both).sum() > 500


def test_on_a_screen_captions_give_way_to_a_page_that_fills_it(headset, renderer):
    boards = (Board(RED, Pose((0, 1.6, -1)), 3.8),)
    assert not dark(headset.see(renderer, eyes=1, boards=boards, world={"captions": (CAPTION,)})[0]).any()


@pytest.mark.parametrize("words", [2, 5, 8])
def test_a_button_never_pushes_captions_out_of_view_or_shows_through_them(headset, renderer, words):
    boards = (Board(RED, Pose((0, 1.25, -0.8)), 0.25),)
    left, _ = headset.see(renderer, boards=boards, world={"captions": (Caption("Guide", "word " * words),)})
    assert dark(left).any()
    assert not dark(left)[-15:].any()
    assert red(left).sum() > 600 or headset.metres()[dark(left)].max() < 0.85


@pytest.mark.parametrize("below_deg", range(8, 36, 4))
def test_a_caption_hides_no_button_however_far_down_she_looks(headset, renderer, below_deg):
    boards = (Board(RED, Pose((0, 1.6 - math.tan(math.radians(below_deg)), -1)), 0.2),)
    alone = red(headset.see(renderer, boards=boards)[0]).sum()
    both, _ = headset.see(renderer, boards=boards, world={"captions": (Caption("Guide", "word"),)})
    assert red(both).sum() == alone > 0
    assert dark(both).any()


@settings(derandomize=True)
@given(st.lists(st.tuples(st.integers(-50, 50), st.integers(1, 30)), max_size=5), st.integers(1, 30))
def test_the_level_found_is_the_nearest_free_one(spans, height):
    taken = [(low, low + length) for low, length in spans]
    free = [at for at in range(-99, 99) if all(at + height <= low or at >= high for low, high in taken)]
    found = clear_of(taken, 0, height, (-200, 200))
    assert found in free
    assert abs(found) == min(map(abs, free))
