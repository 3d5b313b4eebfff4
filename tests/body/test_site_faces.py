import pytest
from hypothesis import given
from hypothesis import strategies as st

from vrguide import InputError, Stage
from vrguide.body.face_reader import read_faces
from vrguide.body.faces import standard_faces
from vrguide.site.fields import Fields

FACES = """format = 1
[rest]
mouthFrown = 0.2
[lexemes]
"Grim pride" = { AU4 = 0.2, NOSESNEERLEFT = "0,3", headDown = -5 }
SMILE = { grim_pride = 1, "mouthDimple*" = 0.4 }
[aliases]
GRIM_PRIDE = "proud, haughty"
"""


def stage_with(folder, text):
    (folder / "stage.json").write_text('{"characters": {"guide": {"position": [0, 0, 0]}}}')
    (folder / "Faces.TOML").write_text(text, encoding="utf-8-sig", newline="\r\n")
    return Stage.from_file(folder / "stage.json")


@pytest.mark.parametrize(
    ("face", "dimple"),
    [
        ('<faceLexeme lexeme="haughty" amount="1"/>', 0),
        ('<faceLexeme lexeme="FRIENDLY" amount="1"/>', 0.4),
        ('<ext:faceVA valence="1" arousal="0" amount="1"/>', 0.4),
    ],
)
def test_a_site_adds_and_replaces_faces(tmp_path, face, dimple):
    with stage_with(tmp_path, FACES) as stage:
        stage.send(f"<bml>{face}</bml>")
        stage.step(0.7)
        shown = stage.pose("guide").face
    expected = {"noseSneerLeft": 0.3, "noseSneerRight": 0, "mouthFrownRight": 0.2, "mouthSmileLeft": 0}
    expected |= {"browDownLeft": 0.2 * standard_faces().units[4].max(), "mouthDimpleRight": dimple}
    assert {name: shown.get(name, 0) for name in expected} == pytest.approx(expected, abs=0.01)
    assert "GRIM_PRIDE" not in standard_faces().lexemes


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[lexemes]\nX = { jawOpne = 1 }", "lexemes.X.jawOpne.*jawOpen"),
        ("[lexemes]\nX = { jawOpen = 90 }", "from -4 to 4"),
        ("[lexemes]\nX = { X = 1 }", "earlier lexeme"),
        ("[lexemes]\nX = { AU3 = 1 }", "action unit"),
        ("[lexemes]\nX = 1", "a table"),
        ('[aliases]\nSMIEL = "BEAM"', "SMILE"),
        ('[aliases]\nSMILE = "joy"', "JOY is a lexeme already"),
        ("[lexems]", "lexemes"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        stage_with(tmp_path, "format = 1\n" + text)


KEYS = st.sampled_from(["lexemes", "aliases", "rest", "SMILE", "AU4", "jawOpen", "headDown", "", "*"])
VALUES = st.recursive(
    st.floats() | KEYS | st.booleans(), lambda inner: st.dictionaries(KEYS, inner), max_leaves=6
)


@given(st.dictionaries(KEYS, VALUES, max_size=3))
def test_any_table_gives_finite_faces(values):
    faces = read_faces(Fields(values, "faces.toml", "", []), standard_faces())
    assert all(abs(face).max() <= 45 for face in (faces.rest, *faces.lexemes.values()))
