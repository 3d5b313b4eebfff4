import numpy as np
import pytest
from PIL import Image

from tests.app.command import vrguide
from vrguide import InputError
from vrguide.app.catalogue.acting import Acting
from vrguide.app.catalogue.command import Order, make_catalogue
from vrguide.app.catalogue.entries import SHEETS
from vrguide.app.loading import load
from vrguide.app.setting import DEFAULT_MODEL
from vrguide.site.stage import default_stage
from vrguide_devices.speech.service import SpeechService


@pytest.fixture(scope="module")
def act():
    venue = load(default_stage(DEFAULT_MODEL)).venue
    with SpeechService(pytest.fail) as speech:
        yield lambda sheet: {e.name: Acting(venue, "en", e, speech) for e in SHEETS[sheet](venue).entries}


@pytest.mark.parametrize("sheet", SHEETS)
def test_every_entry_plays_without_a_warning(act, sheet):
    actings = act(sheet)
    assert actings
    assert [warning.message for acting in actings.values() for warning in acting.warnings] == []


def test_the_strips_of_stairs_are_taken_on_the_stairs(act):
    up, down = ([each.body.position[1] for each in acting.moments(2)] for acting in act("stairs").values())
    assert 0 < up[0] < up[1] - 0.3 < 1.1
    assert 0 < down[1] < down[0] - 0.3 < 1.1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"only": ["gestrues"]}, "gestures"),
        ({"only": ["gestures:WAEV"]}, "WAVE"),
        ({"views": ["top"]}, "no view"),
        ({"framing": "knee"}, "--framing"),
        ({"model": "smiht"}, "smith"),
        ({"between": (2.0, 1.0)}, "--between"),
        ({"between": (0.0, float("nan"))}, "--between"),
        ({"only": ["gestures"], "frames": 64, "height": 1024}, "megapixels"),
    ],
)
def test_a_bad_order_is_refused(tmp_path, options, words):
    with pytest.raises(InputError, match=words):
        make_catalogue(Order(tmp_path, **options))


@pytest.mark.slow
def test_the_command_draws_a_stages_own_face_and_a_strip_of_a_file(tmp_path):
    (tmp_path / "stage.json").write_text(
        '{"characters": {"ann": {"position": [4, 0, 2], "facing": [1, 0, 0]}}}'
    )
    (tmp_path / "faces.toml").write_text("format = 1\n[lexemes]\nGAPE = { jawOpen = 2 }")
    (tmp_path / "odd.xml").write_text('<bml><gesture lexeme="WAVE"/><gesture lexeme="NO_SUCH"/></bml>')
    options = "--only expressions:neutral --only Expressions:gape --bml odd.xml --views front --height 100"
    done = vrguide("catalogue", "stage.json", "--out", "a/b", *options.split(), folder=tmp_path, status=1)
    assert "NO_SUCH" in done.stderr
    faces, strip = (np.array(Image.open(tmp_path / name), float) for name in done.stdout.split())
    neutral, gape = np.hsplit(faces[22:122, 6:], 2)
    assert np.abs(neutral - gape)[60:].mean() > 5 > np.abs(neutral - gape)[:30].mean()
    first, *later = np.hsplit(strip[40:122, 6:-6], 8)
    assert np.abs(first - later[3]).max() > 60
