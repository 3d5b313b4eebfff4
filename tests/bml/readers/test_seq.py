import math

import pytest

from tests.bml.readers.exercise import write_sound
from vrguide.bml import actions as a
from vrguide.bml.readers.files import read_file
from vrguide.bml.readers.seq import read_seq


def played(reading):
    return [
        (block.delivery.offset, block.actor, one.action)
        for block in reading.blocks
        for one in block.behaviours
    ]


def test_commands_become_blocks_in_the_order_of_their_times():
    reading = read_seq(
        """# a comment

        3\ttest bml noecho char smith speech "salt & <bread>"
        0 set test character guide
        0 echo hello
        1,5 test bml <head type="NOD"/><wait/>
        2 send vrSpeak elder ALL m1 <?xml version="1.0"?><act><bml><speech>Hi</speech></bml></act>
        4 test bml interrupt m1
        4 test bml posture sit
        5 quit
        6 test bml anim late"""
    )
    assert reading.warnings == ()
    assert played(reading) == [
        (1.5, "guide", a.Head("NOD")),
        (1.5, "guide", a.Wait()),
        (2, "elder", a.Speech("Hi")),
        (3, "smith", a.Speech("salt & <bread>")),
        (4, "guide", a.Interrupt("m1")),
        (4, "guide", a.Posture("SITTING")),
    ]
    assert reading.blocks[1].id == "m1"


@pytest.mark.parametrize("unit", [1, 100])
def test_a_scene_is_in_metres_whatever_its_unit(unit):
    reading = read_seq(
        f"""0 char doctor init common.sk SasoBase.Doctor
        0 set character doctor world_offset x {-unit} y {unit} h 90
        0 pawn lamp init loc 0 {2 * unit} {3 * unit}
        1 test bml <locomotion target="{unit} {2 * unit}" proximity="{unit}"/>"""
    )
    assert [action for _, _, action in played(reading)] == [
        a.Create("doctor"),
        a.Place("doctor", (-1, None, None), math.pi / 2),
        a.Place("lamp", (0, 2, 3)),
        a.Locomotion("1 2", proximity=1),
    ]


@pytest.mark.parametrize(
    "line",
    [
        "soon quit",
        "0 python exit()",
        "0 test bml <head>",
        "0 test bml sing",
        "0 vrSpeak doctor",
        "0 set pawn lamp world_offset x far",
        "0 seq absent",
    ],
)
def test_a_bad_line_costs_only_itself(line):
    reading = read_seq(f"0 test bml <wait/>\n{line}\n1 test bml <wait/>", "a.seq")
    (warning,) = reading.warnings
    assert (len(reading.blocks), warning.message[:14]) == (2, "a.seq line 2: ")


def test_files_sequences_and_voices_are_found_by_the_end_of_their_path(tmp_path):
    (tmp_path / "Data" / "boy").mkdir(parents=True)
    write_sound(tmp_path / "Data" / "boy" / "hey.wav")
    (tmp_path / "Data" / "say.xml").write_text('<act><bml><speech ref="hey"/></bml></act>')
    (tmp_path / "inner.seq").write_text("2 test bml file ..\\..\\data\\SAY.xml")
    (tmp_path / "a.txt").write_text("0 set character x voice audiofile sb/data/boy\n1 seq inner\n5 seq inner")
    reading = read_file(tmp_path / "a.txt")
    assert reading.warnings == ()
    assert [(time, bool(speech.recording)) for time, _, speech in played(reading)] == [(3, True), (7, True)]


def test_nothing_is_included_from_outside_or_for_ever(tmp_path):
    (tmp_path / "inside").mkdir()
    (tmp_path / "outside.seq").write_text("0 test bml <wait/>")
    (tmp_path / "inside" / "a.seq").write_text("0 seq ../outside\n1 seq a")
    reading = read_file(tmp_path / "inside" / "a.seq")
    assert reading.blocks == ()
    assert "no file" in reading.warnings[0].message
    assert "for ever" in reading.warnings[1].message


def test_includes_that_multiply_are_refused(tmp_path):
    for depth in range(8):
        (tmp_path / f"{depth}.seq").write_text(f"0 seq {depth + 1}\n" * 10)
    assert [warning.refused for warning in read_file(tmp_path / "0.seq").warnings] == [True]
