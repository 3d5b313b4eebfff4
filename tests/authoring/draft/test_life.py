"""`life.toml` follows what is renamed, and leaves alone whatever is only spelt the same."""

import shutil

import pytest

from vrguide.authoring.draft import edits, references
from vrguide.authoring.draft.draft import Draft
from vrguide_scenes import bundled

LIFE = """format = 1
[pools]
sights = ["wall", "{pump}_l1"]  # by the pump
noises = ["pump"]

[scenario.pump]
next = [{{ to = "pump", on = "featureEnd {pump}" }}, {{ to = "pump", on = "tourEnd {level}" }}]

[behaviours.pump]
when = ["not at {pump}_a1 2", "near ego 3 of {pump}", "state pump", "hears pump"]
sequence = [{{ go_to = "{pump}_g1", facing = "{pump}" }}, {{ look = "sights" }}, {{ say = "{pump}" }}]

[behaviours.rattle]
sequence = ["pump", {{ sound = "noises", at = "{pump}" }}, {{ event = "pump" }}]
"""


def test_only_the_words_that_name_a_feature_or_a_tour_follow_it_and_undo_brings_them_back(folder):
    (folder / "Life.toml").write_text(LIFE.format(pump="pump", level="level"))
    draft = Draft(folder)
    edits.rename_feature(draft, "pump", "well")
    edits.rename_tour(draft, "level", "flat")
    assert (draft.problems, draft.text("life.toml")) == ([], LIFE.format(pump="well", level="flat"))
    draft.undo()
    draft.undo()
    assert not draft.dirty


def test_a_character_of_the_sample_keeps_his_life_and_the_guards_bow(tmp_path):
    draft = Draft(shutil.copytree(bundled.site_folders()[bundled.DEFAULT_SITE], tmp_path / "site"))
    before = draft.text("life.toml")
    with draft.step("Rename"):
        references.follow(draft, "king", "sverre")
        draft.rename(("characters", "king"), "sverre")
    assert "sverre" in draft.site.life.trees
    for written in ("lives.{}]", "sees {} 5", '"{}"'):
        before = before.replace(written.format("king"), written.format("sverre"))
    assert draft.text("life.toml") == before


@pytest.mark.parametrize("text", ["look = pump", 'pools = "pump"\nlives = 3\non = ["tour", 1]'])
def test_a_life_that_cannot_be_read_is_left_as_it_is(folder, text):
    (folder / "life.toml").write_text(text)
    draft = Draft(folder)
    edits.rename_feature(draft, "pump", "well")
    assert ("well" in draft.site.features, draft.text("life.toml")) == (True, text)
