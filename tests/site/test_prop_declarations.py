"""Props as curators declare them, and as BML names them."""

import re
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.bml.stage import block
from tests.site.samples import yard_site
from tests.support.manual import examples
from vrguide import Stage
from vrguide.app.check import check
from vrguide.app.props import load_props
from vrguide.assets.gltf_writer import write_glb
from vrguide.assets.model import Node
from vrguide.bml.actions import Gesture, Handling, Pointing
from vrguide.bml.readers.text import read_bml
from vrguide.errors import InputError
from vrguide.site.stage import stage_from
from vrguide_scenes.things.tools import THINGS

CUP = {"model": "builtin:cup", "position": [0, 0, 1]}


def shapes(props, folder=Path()):
    values = {"characters": {"guide": {"position": [0, 0, 0]}}, "props": props}
    return load_props(stage_from(values, folder / "stage.json", "mannequin"))[0]


def unmarked(name, folder, scale=1.0):
    model = replace(THINGS[name](), nodes=(Node("mesh", mesh=0, scale=(scale,) * 3),))
    (folder / f"{name}.glb").write_bytes(write_glb(model))
    return f"{name}.glb"


def test_how_a_thing_is_carried_follows_from_its_shape():
    found = shapes({name: CUP | {"model": f"builtin:{name}"} for name in THINGS})
    carries = {name: shape.carry for name, shape in found.items()}
    assert carries == {
        "hammer": "low",
        "tongs": "low",
        "sword": "raised",
        "bucket": "hanging",
        "cup": "raised",
    }
    assert list(found["hammer"].grips) == ["main", "neck"]
    assert found["cup"].grip.radius == pytest.approx(0.03, abs=0.002)


def test_a_hammer_with_no_grip_is_held_by_the_end_of_its_handle(tmp_path):
    shape = shapes({"it": CUP | {"model": unmarked("hammer", tmp_path, 100), "scale": 0.01}}, tmp_path)["it"]
    assert shape.grip.prop_from_grip.position == pytest.approx((0, 0, 0), abs=0.03)
    assert shape.grip.along == pytest.approx((0, 0, 1))
    assert shape.face == pytest.approx((0.062, 0, 0.24), abs=0.002)


def test_the_manuals_example_is_read(tmp_path):
    (tmp_path / unmarked("hammer", tmp_path, 100)).rename(tmp_path / "mallet.glb")
    mallet = shapes(tomllib.loads(examples("docs/objects.md", "toml")[1])["props"], tmp_path)["mallet"]
    assert (list(mallet.grips), mallet.face) == (["handle"], (0.06, 0.02, 0.3))


@pytest.mark.parametrize(
    ("props", "words"),
    [
        ({"it": CUP | {"model": "builtin:cupp"}}, 'Did you mean "builtin:cup"'),
        ({"it": CUP | {"model": "gone.glb"}}, "gone.glb"),
        ({"it": CUP | {"scale": 100}}, "props.it: the model is 15 m long"),
        ({"it": CUP | {"holder": "gide"}}, 'props.it.holder: there is no character "gide"'),
        ({"it": CUP | {"carry": "high"}}, "props.it.carry"),
        ({"it": CUP | {"grips": {"rim": {"position": [0, 2, 0]}}}}, 'the grip "rim" is not on the model'),
        ({"it": CUP | {"grips": {"rim": {"position": [0, 0, 0], "along": [0, 0, 0]}}}}, "points nowhere"),
        ({"it": {"model": "builtin:cup"}}, "props.it.position: this setting is missing"),
        ({"guide": CUP}, "already in use"),
        ({name: CUP | {"holder": "Guide"} for name in "ab"}, 'has "a" in that hand already'),
    ],
)
def test_a_fault_is_named_with_its_place(props, words):
    with pytest.raises(InputError, match=re.escape(words)):
        shapes(props)


_POINTS = st.lists(st.sampled_from([0, 0.05, -1, 1e-30]), min_size=3, max_size=3)
_ANY = _POINTS | st.sampled_from(["", "left", "guide", 0, 1e9, True, {}, [[]]])
_GRIP = st.fixed_dictionaries(
    {"position": _POINTS}, optional=dict.fromkeys(("along", "knuckles", "radius"), _ANY)
)
_KEYS = ("facing", "scale", "holder", "hand", "carry", "face", "work")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(_KEYS), _ANY, max_size=1), _GRIP)
def test_any_declaration_gives_a_usable_grip_or_a_clear_error(changes, grip):
    try:
        shape = shapes({"it": CUP | changes | {"grips": {"a": grip}}})["it"]
    except InputError as error:
        assert "props.it" in str(error)  # noqa: PT017
    else:
        assert np.linalg.norm(shape.grip.along) == pytest.approx(1)


def test_check_warns_of_a_prop_that_nobody_can_reach(tmp_path):
    file = yard_site(tmp_path) / "site.toml"
    declared = '\n[props.{}]\nmodel = "builtin:cup"\nposition = [1, {}, 2]\n'
    file.write_text(file.read_text() + declared.format("near", 0) + declared.format("aloft", 4))
    (problem,) = (row for row in check(str(file.parent))["problems"] if "props" in row["where"])
    assert (problem["severity"], problem["where"].rpartition(".")[2]) == ("warning", "aloft")


def test_a_stage_tells_where_its_props_are():
    with Stage(props={"cup": CUP}) as stage:
        assert (stage.props["cup"].position, stage.props["cup"].holder) == ((0, 0, 1), None)
        stage.send(block('<vgs:grasp prop="cup" mode="LEFT_HAND"/>'))
        stage.run()
        assert (stage.props["cup"].holder, stage.props["cup"].hand) == ("guide", "left")


@pytest.mark.parametrize(
    ("element", "action"),
    [
        ('<sbm:reach target="cup" sbm:reach-duration="1"/>', Handling("TOUCH", None, "cup")),
        ('<sbm:reach target="cup" sbm:action="point-at"/>', Pointing("cup")),
        ('<sbm:reach sbm:action="put-down" target="well"/>', Handling("PUT_DOWN", None, "well")),
        (
            '<sbm:grab sbm:attach-pawn="cup" sbm:grab-type="left"/>',
            Handling("GRASP", "cup", None, "LEFT_HAND"),
        ),
        ('<sbm:grab sbm:grab-state="finish"/>', Handling("PUT_DOWN")),
        (
            '<gesture lexeme="forge" target="anvil" repeats="2"/>',
            Handling("STRIKE", None, "anvil", repetition=2),
        ),
        ('<gesture lexeme="HAMMER"/>', Gesture("HAMMER")),
    ],
)
def test_other_dialects_are_read_into_the_same_actions(element, action):
    reading = read_bml(f"<bml>{element}</bml>")
    assert (list(reading.warnings), reading.blocks[0].behaviours[0].action) == ([], action)
