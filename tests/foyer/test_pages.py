"""How the pages look, and their words."""

import itertools
import math
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.foyer.museum import SITE, crowded
from vrguide.app.loading import find_site
from vrguide.foyer.menus import easel, faces, pages
from vrguide.foyer.menus.dock import dock
from vrguide.foyer.menus.map_page import site_map
from vrguide.foyer.menus.pieces import Context, Open, Piece, Swap
from vrguide.foyer.menus.placement import DISTANCE, Anchor
from vrguide.foyer.menus.situation import Phase, Situation
from vrguide.site.site import Text
from vrguide.site.story import marked_words
from vrguide.site.texts import read_texts
from vrguide.space import Pose, look_at, yaw_pitch_rotation
from vrguide.tablet.labels import Labels, stock_labels
from vrguide.tablet.layout import Box
from vrguide.tablet.plan import Plan
from vrguide.typeface import sans


def context(site, language="en", flat=False):
    now = Situation(
        Phase.TOUR, language, next(iter(site.tours)), reset_in=9, seconds_left=99, pointed_at=print
    )
    return Context(site, Plan(site, None), Labels(site, language), now, flat)


def every_page(shown):
    return [*(make(shown) for make in pages.ALL), dock(shown, 0, asking=False), dock(shown, 0, asking=True)]


@pytest.fixture(scope="module")
def sverresborg():
    site, warnings = find_site(None)
    assert warnings == []
    return site


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("site", [SITE, crowded()], ids=["small", "crowded"])
def test_buttons_lie_on_their_page_apart_from_each_other_and_are_large_enough_for_a_look(site, flat):
    for page in every_page(context(site, flat=flat)):
        whole, scale = Box(0, 0, *page.size), Anchor(Pose()).page(page.size).scale
        for box in (piece.box for piece in page.pieces):
            assert whole.holds(box[:2]), page.name
            assert whole.holds((box.left + box.width - 1, box.bottom - 1)), page.name
        boxes = [button.box for button in page.buttons() if not button.name.startswith("pin:")]
        assert boxes
        assert len({button.name for button in page.buttons()}) == len(list(page.buttons()))
        assert flat or math.degrees(min(min(box.size) for box in boxes) * scale / DISTANCE) >= 4, page.name
        for a, b in itertools.permutations(boxes, 2):
            assert not a.holds(b[:2]), page.name


def test_every_page_that_a_button_opens_is_listed():
    effects = [e for page in every_page(context(crowded())) for button in page.buttons() for e in button.does]
    assert {effect.page for effect in effects if isinstance(effect, Open | Swap)} <= set(pages.ALL)


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("language", ["en", "nb"])
def test_no_word_of_the_sample_site_is_cut_broken_or_too_small(sverresborg, language, flat, monkeypatch):
    set_text, results = faces.set_text, []
    monkeypatch.setattr(
        faces, "set_text", lambda *given: results.append((given[0], set_text(*given))) or results[-1][1]
    )
    pieces = {
        (p.face, p.box.size) for page in every_page(context(sverresborg, language, flat)) for p in page.pieces
    }
    for face, size in pieces:
        face.paint(size)
    assert len(results) > 80
    for text, (lines, em) in results:
        assert " ".join(lines).split() == text.split()
        assert em >= 30, text  # 1.2 degrees


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.text("aW m-øÞ", max_size=150), st.integers(80, 600), st.integers(40, 200))
def test_any_text_is_kept_within_its_room(text, width, height):
    lines, em = faces.set_text(text, 40, 600, (width, height))
    assert len(lines) <= max(height // em, 1)
    assert all(sans(em, 600).getlength(line) <= width + 2 for line in lines)


def test_text_has_the_contrast_that_wcag_calls_enhanced():
    def luminance(colour):
        values = np.array(colour[:3]) / 255
        linear = np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)
        return linear @ (0.2126, 0.7152, 0.0722) + 0.05

    pairs = [*itertools.product((faces.CREAM, faces.MIST), (faces.NIGHT, faces.SLATE))]
    pairs += [(faces.GOLD, faces.NIGHT), (faces.SAND, faces.NIGHT), (faces.SAND, faces.SLATE)]
    assert min(luminance(light) / luminance(dark) for light, dark in pairs) >= 7


def test_the_map_shows_her_where_she_stands_and_no_pin_hides_another():
    at_gate = replace(context(SITE), head_in_site=(-10.0, -10.0, math.pi / 2))
    page = site_map(at_gate)
    (pin,) = (piece.box for piece in page.pieces if piece.name == "pin:gate")
    (you,) = (piece for piece in page.pieces if getattr(piece.face, "bearing_deg", None) is not None)
    assert pin.holds((you.box.left + you.box.width / 2, you.box.top + you.box.height / 2))
    columns = np.nonzero(np.asarray(you.face.paint(you.box.size))[..., 3])[1]
    assert columns.mean() > you.box.width * 0.6  # she faces east
    pins = [piece.box for piece in site_map(context(crowded())).pieces if piece.name.startswith("pin:")]
    assert min(math.dist(a[:2], b[:2]) for a, b in itertools.combinations(pins, 2)) > 0.9 * pins[0].width


def test_a_ray_meets_a_page_at_the_pixel_that_it_aims_at_and_never_from_behind():
    head = Pose((1.0, 1.5, 2.0), yaw_pitch_rotation(2.0))
    surface = Anchor(head).page((1400, 900))
    place = surface.middle(Box(100, 700, 20, 20))
    assert surface.meet(look_at((1.2, 1.0, 2.1), place))[0] == pytest.approx((110, 710))
    assert surface.meet(look_at(head.apply((0, 0, -3)), place)) is None
    assert surface.meet(look_at(head.position, head.apply((0, 0, 3)))) is None


def test_what_is_painted_has_a_bound_and_the_map_is_never_dropped():
    lasting = Piece(Box(0, 0, 10, 10), faces.Plate(faces.GOLD))
    painter = easel.Easel(lasting)
    kept = painter.pixels(lasting)
    for shade in range(30):
        painter.begin_frame(0.01)
        painter.pixels(Piece(Box(0, 0, 1000, 1000), faces.Plate((shade, 0, 0, 255))))
    assert painter.bytes <= easel.MOST_BYTES
    assert painter.pixels(lasting) is kept


def test_a_row_of_the_texts_renames_a_button_in_each_language(tmp_path):
    """Smithsonian/dpo-voyager#489: labels could be changed only in the files that an upgrade replaces."""
    file, languages = tmp_path / "texts.csv", ("nb", "en", "de")
    file.write_text("id;text_nb;text_en;text_de\nui.next;Videre;Onward;Weiter\nui.tour.short;;Quick look;\n")
    site = replace(SITE, languages=languages, texts=read_texts(file, languages, []))
    shown = [{b.name: b.face.text for b in pages.main(context(site, code)).buttons()} for code in languages]
    assert [buttons["skip"] for buttons in shown] == ["Videre", "Onward", "Weiter"]
    assert [buttons["map"] for buttons in shown] == ["Kart", "Map", "Map"]
    assert [Labels(site, code).tour("short") for code in languages] == [
        "Kort runde",
        "Quick look",
        "Short tour",
    ]


def test_a_language_with_no_labels_is_reported_until_the_site_gives_them():
    (problem,) = Labels(SITE, "de").problems()
    assert "no de labels" in problem.cause
    assert problem.severity == "warning"
    texts = {(name, "de"): Text("", "x", "row") for name in re.findall(r"ui\.\w+", problem.remedy)}
    assert not [*Labels(replace(SITE, texts=texts), "de").problems(), *Labels(SITE, "no-no").problems()]
    assert [Labels(SITE, code).language() for code in ("de-at", "xx")] == ["Deutsch", "xx"]


def test_norwegian_has_every_label_with_the_same_blanks():
    english, norwegian = (
        {name: set(re.findall(r"\{\w+\}", text)) for name, text in stock_labels()[code].items()}
        for code in ("en", "nb")
    )
    assert norwegian == english


def test_the_sample_site_says_and_points_at_the_same_things_in_norwegian(sverresborg):
    def gist(text):
        years = re.findall(r"\d{4}", text.body)
        return bool(text.title), bool(text.body), years, list(marked_words(text.body)[1].values())

    for (name, language), text in sverresborg.texts.items():
        if language == "en":
            assert gist(sverresborg.texts[name, "nb"]) == gist(text), name
