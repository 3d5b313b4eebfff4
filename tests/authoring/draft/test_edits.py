"""What a curator does to a draft, and undoing it."""

import math

import numpy as np
import pytest

from vrguide.authoring.draft import edits
from vrguide.authoring.draft.draft import Draft
from vrguide.errors import InputError
from vrguide.site.reader import read_site

EDITS = [
    lambda d: edits.add_feature(d, "Old oak", (1, 2, 3), (1, 0, 1), (2, 0, 2), "See [the pump](pump)."),
    lambda d: edits.move_point(d, "old_oak", "activation", 0, np.array([4, 0, 0.1], np.float32)),
    lambda d: edits.add_point(d, "pump", "location", (5, 5, 5)),
    lambda d: edits.set_radii(d, "pump", 0, 6, 3),
    lambda d: edits.place(d, ("characters", "guide"), (0, 0, 0), math.pi / 2),
    lambda d: edits.set_script(d, "wall", '<bml><gaze target="pump_l2"/></bml>\n'),
    lambda d: edits.rename_feature(d, "pump", "Hand pump"),
    lambda d: edits.remove_feature(d, "garden"),
    lambda d: edits.set_tour(d, "kids", ["old_oak"], ordered=True),
    lambda d: edits.rename_tour(d, "full", "long"),
    lambda d: edits.remove_tour(d, "level"),
    lambda d: d.append(("keep_out",), {"id": "pit", "outline": [(0, 0), (1, 0), (1, 1)]}),
    lambda d: d.set(("sky", "clouds"), 0.25),
]


def test_edits_show_at_once_and_reach_the_disk_only_when_saved(draft, folder, contents):
    (folder / "questions.csv").write_text("feature;question_en;answer_en\nPump;Why?;See [it](pump_l1).\n")
    assert draft.poll() == ["questions.csv"]
    before = contents()
    for edit in EDITS:
        edit(draft)
    assert (contents(), draft.dirty, draft.problems) == (before, True, [])
    shown = draft.site
    draft.save()
    site, warnings = read_site(folder)
    assert (site, warnings, draft.dirty) == (shown, [], False)
    assert {name: tour.features for name, tour in site.tours.items()} == {
        "long": ("wall", "hand_pump", "old_oak"),
        "backwards": ("hand_pump",),
        "kids": ("old_oak",),
    }
    assert site.features["old_oak"].activations[0].position == (4, 0, 0.1)
    assert site.features["hand_pump"].activations[0].outer == 6
    assert site.lead.placement.yaw == pytest.approx(math.pi / 2)
    assert (site.title("old_oak", "en"), site.story("old_oak", "en")) == (
        "Old oak",
        "See [the pump](hand_pump).",
    )
    assert (folder / "wall.xml").read_text() == '<bml><gaze target="hand_pump_l2"/></bml>\n'
    assert "hand_pump;Why?;See [it](hand_pump_l1)." in (folder / "questions.csv").read_text()


def test_each_edit_is_one_step_and_undoing_all_restores_every_byte_even_after_a_save(draft, contents):
    before, sites = contents(), [draft.site]
    for edit in EDITS:
        edit(draft)
        sites.append(draft.site)
    draft.save()
    after = contents()
    for site in reversed(sites[:-1]):
        draft.undo()
        assert draft.site == site
    draft.save()
    assert (contents(), draft.undo_label, draft.redo_label) == (before, None, "Add old_oak")
    for _ in EDITS:
        draft.redo()
    draft.save()
    assert contents() == after


def test_a_drag_is_one_step(draft):
    for drag in (1, 2):
        for x in range(5):
            edits.move_point(draft, "pump", "guide", 0, (x, 0, drag))
        draft.seal()
    draft.undo()
    assert draft.site.features["pump"].guide_points == ((4, 0, 1),)
    draft.undo()
    assert not draft.dirty


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda d: edits.remove_point(d, "pump", "guide", 0), "only guide point"),
        (lambda d: edits.rename_feature(d, "pump", "wall_l2"), "already in use"),
        (lambda d: edits.move_point(d, "pomp", "guide", 0, (0, 0, 0)), 'Did you mean "pump"'),
        (lambda d: edits.add_language(d, "Norwegian"), "no language code"),
        (lambda d: edits.remove_language(d, "en"), "only language"),
        (lambda d: d.set(("name", "first"), 1), "cannot be set inside"),
        (lambda d: d.set_text("../outside.xml", "words"), "outside the site's folder"),
    ],
)
def test_a_step_that_fails_changes_nothing(draft, edit, message):
    def step():
        with draft.step("Both"):
            draft.set(("sky", "clouds"), 1)
            edit(draft)

    with pytest.raises(InputError, match=message):
        step()
    assert (draft.dirty, draft.undo_label) == (False, None)


def test_a_faulty_draft_is_still_a_site_and_names_its_gaps(draft):
    edits.add_language(draft, "NB")
    draft.set_cell("pump", "text_nb", "Vann.")
    draft.set(("sky", "clouds"), 7)
    assert draft.site.story("pump", "nb") == "Vann."
    assert [problem.cause for problem in draft.problems] == [
        "7 does not fit here",
        'there is no nb text for "wall"',
        'there is no nb text for "garden"',
    ]


def test_a_point_written_without_its_outer_brackets_can_be_moved_and_added_to(folder):
    text = (folder / "site.toml").read_text().replace("[[4.5, 0, 9.5]]", "[4.5, 0, 9.5]")
    (folder / "site.toml").write_text(
        text.replace("[{ position = [3, 0, 8], inner = 2.0, outer = 4.0 }]", "{ Position = [3, 0, 8] }")
    )
    draft = Draft(folder)
    edits.move_point(draft, "pump", "guide", 0, (1, 2, 3))
    edits.add_point(draft, "pump", "activation", (4, 5, 6))
    assert draft.site.features["pump"].stands() == {
        "pump_a1": (3, 0, 8),
        "pump_a2": (4, 5, 6),
        "pump_g1": (1, 2, 3),
    }


def test_moving_a_feature_that_is_only_a_row_places_it(draft):
    draft.set(("texts_lead",), True)
    draft.set_cells("Old oak", {"text_en": "It is old.", "x": "4,5", "z": "-6"})
    assert draft.site.features["old_oak"].unplaced
    edits.move_point(draft, "old_oak", "location", 0, (1, 2, 3))
    oak = draft.site.features["old_oak"]
    assert (oak.locations, oak.unplaced, draft.site.awaiting) == (((1, 2, 3),), False, {})
