"""What names a feature follows it when it is renamed, and goes when it is removed."""

from vrguide.app.recordings.shelf import shelf_of
from vrguide.authoring.draft import edits
from vrguide.site.reader import read_site


def test_removing_a_feature_takes_its_questions_and_leaves_the_words_of_links(draft, folder, contents):
    heading = "feature;question_en;answer_en\n"
    (folder / "questions.csv").write_text(heading + "Pump;Why?;\nwall;Where?;By [the pump](pump_l1).\n")
    draft.set_cell("wall", "text_en", "It hides [the pump](pump).")
    draft.save()
    before = contents()
    edits.remove_feature(draft, "pump")
    assert (draft.problems, draft.site.story("wall", "en")) == ([], "It hides the pump.")
    assert draft.text("questions.csv") == heading + "wall;Where?;By the pump.\n"
    draft.undo()
    draft.save()
    assert contents() == before


def test_a_link_with_spaces_follows_its_feature(draft):
    edits.rename_feature(draft, "pump", "old pump")
    draft.set_cell("wall", "text_en", "It hides [the pump](Old pump).")
    edits.rename_feature(draft, "old_pump", "well")
    assert (draft.problems, draft.site.story("wall", "en")) == ([], "It hides [the pump](well).")


def test_a_feature_keeps_its_recording_through_any_renaming(draft, folder):
    (folder / "recordings").mkdir()
    (folder / "recordings" / "Pump_en.wav").touch()
    for name, new in (("pump", "well"), ("well", "spring"), ("spring", "pump")):
        edits.rename_feature(draft, name, new)
        draft.save()
        site, _ = read_site(folder)
        played = shelf_of(site, {}).playable()
        assert {part.name: file.name for part, file in played.items()} == {new: "Pump_en.wav"}
    assert site.recordings.formerly == {}
