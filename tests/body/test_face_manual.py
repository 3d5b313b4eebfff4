import pytest

from tests.support.manual import ROOT, examples
from vrguide import Stage
from vrguide.body.faces import standard_faces
from vrguide.body.motion import read_motion

PAGE = "docs/gestures.md"


@pytest.mark.parametrize("text", examples("docs/body.md", "xml"), ids=["standard", "wander"])
def test_the_examples_play_without_a_warning(text):
    with Stage({"guide": {"position": [0, 0, 0]}}, {"well": [2, 1, 3]}) as stage:
        stage.send(text)
        assert "warningFeedback" not in [item.kind for item in stage.run(limit=30)]
        assert stage.idle


def test_the_example_of_a_sites_faces_can_be_read(tmp_path):
    (tmp_path / "faces.toml").write_text(examples(PAGE, "toml")[-1], encoding="utf-8")
    (tmp_path / "site.toml").touch()
    assert read_motion(tmp_path / "site.toml").faces.aliases["HAUGHTY"] == "PRIDE"


def test_every_face_lexeme_is_listed():
    text = (ROOT / PAGE).read_text(encoding="utf-8")
    assert [name for name in standard_faces().lexemes if f"`{name}`" not in text] == []
