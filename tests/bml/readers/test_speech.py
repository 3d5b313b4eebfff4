import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.bml.readers.exercise import write_sound
from tests.bml.readers.samples import act, action, core, faults
from vrguide.bml.actions import Marker, Speech
from vrguide.bml.readers.files import read_file
from vrguide.bml.readers.text import read_bml
from vrguide.utterance import Recording, Saying, Span

SIDE = """<bml><speech id="sp1" start="0.0" ready="0.1" end="0.2">
<text><sync id="T0" time="0.1"/>so <sync id="T1" time="0.3"/>
<sync id="T2" time="0.4"/>be it<sync id="T3" time="0.8"/></text>
<description level="1" type="audio/x-wav"><file ref="so"/></description></speech>
{}</bml>"""
LIPS = """<lips viseme="_" start="0" end="0.1"/><lips viseme="Z" start="0.1" end="0.2"/>
<lips viseme="BMP" start="0.4" end="0.5"/>"""


def speech(content):
    return action(act(f"<speech>{content}</speech>"))


@pytest.fixture
def folder(tmp_path):
    inside = tmp_path / "inside"
    inside.mkdir()
    write_sound(inside / "So.WAV")
    (inside / "so.bml").write_text(SIDE.format(LIPS))
    return inside


def test_markers_fall_before_the_next_word_whatever_stands_between():
    text = """Hi 👩‍🔧 <sync id="a"/>there<sync id="b"/>. "<sync id="c"/>Wait<sync id="d"/>now
        &amp; then<sync id="e"/>"""
    markers = (Marker("a", 2), Marker("b", 3, closes=True), Marker("c", 3), Marker("d", 4), Marker("e", 7))
    assert speech(f"<text>{text}</text>") == Speech('Hi 👩‍🔧 there. "Wait now & then', markers)


def test_a_marker_before_a_break_closes_its_word():
    said = speech(
        'Wait<mark name="a"/><break time="500ms"/><break time="1s"/><mark name="b"/><tm id="c"/>now'
    )
    assert said == Speech("Wait now", (("a", 1, True), ("b", 1, False), ("c", 1, False)), ((1, 1.5),))


@given(st.lists(st.one_of(st.none(), st.from_regex(r"[a-zåþ]{1,5}[,.]?", fullmatch=True)), max_size=12))
def test_each_marker_counts_the_words_before_it(items):
    said = speech(
        "<text>" + " ".join(item or f'<sync id="m{at}"/>' for at, item in enumerate(items)) + "</text>"
    )
    assert said.text.split() == [item for item in items if item]
    counts = [sum(map(bool, items[:at])) for at, item in enumerate(items) if item is None]
    assert [marker.words_before for marker in said.markers] == counts


@pytest.mark.parametrize(
    ("content", "rate"),
    [
        ('<prosody rate="80%">one</prosody>', 0.8),
        ('<prosody rate="+50%">one</prosody>', 1.5),
        ('one <prosody rate="0.5">two</prosody>', 0.667),
        ('<rate speed="10">one</rate>', 3),
    ],
)
def test_one_rate_makes_the_whole_as_long_as_its_parts(content, rate):
    assert speech(content).rate == rate


def test_the_highest_description_that_is_understood_is_spoken():
    text = """<speech id="s"><text>core <sync id="m"/>words</text>
        <description priority="1" type="application/msapi+xml">low</description>
        <description priority="2" type="application/ssml+xml">
          <speak xml:lang="nb"><s>fine</s><s><sub alias="ord">o.</sub></s></speak></description>
        <description priority="3" type="gretabml">foreign</description></speech>"""
    spoken = Speech("fine o.", (Marker("m", 1),), language="nb", sayings=(Saying(1, "ord"),))
    assert action(core(text)) == spoken


def test_a_bad_marker_costs_only_itself():
    reading = read_bml(core('<speech id="s"><text>a <sync id="end"/>b <sync/>c</text></speech>'))
    assert faults(reading) == [("b:s", "PARSING_FAILURE", False)] * 2
    assert reading.blocks[0].speeches() == [Speech("a b c")]


def test_a_recording_takes_words_lips_and_markers_from_its_side_file(folder):
    said = action(act('<speech ref="..\\audio\\so">So be <tm id="m"/>it.</speech>'), folders=[folder])
    assert [marker.id for marker in said.markers] == ["T0", "T1", "T2", "m", "T3"]
    assert [word.text for word in said.recording.words] == ["so", "be", "it"]
    times = [time for word in said.recording.words for time in (word.start, word.end)]
    assert times == pytest.approx([0.1, 0.3, 0.4, 0.6, 0.6, 0.8])
    assert said.recording.phonemes == (Span("z", 0.1, 0.2), Span("m", 0.4, 0.5))


def test_a_side_file_plays_by_itself_and_its_curves_will_do_for_lips(folder):
    curve = '<curves><curve name="Ah">0 0 0 0 0.2 1 0 0 0.6 0 0 0</curve></curves>'
    (folder / "so.bml").write_text(SIDE.format(curve))
    reading = read_file(folder / "so.bml")
    (only,) = reading.blocks[0].behaviours
    assert (reading.warnings, only.relations) == ((), ())
    assert only.action.recording.phonemes == (Span("ʌ", 0.1, 0.4),)


@pytest.mark.parametrize(
    "side", [SIDE.format('<lips viseme="Eh" start="500000" end="900000"/>'), "\n\n\n\n<bml>"]
)
def test_a_faulty_side_file_is_named_and_the_sound_still_plays(folder, side):
    (folder / "so.bml").write_text(side)
    reading = read_bml(act('<speech ref="so"/>'), folders=[folder])
    (warning,) = reading.warnings
    assert "so.bml line 5: " in warning.message
    assert reading.blocks[0].speeches()[0].recording.phonemes == ()


def test_a_sound_needs_no_side_file(folder):
    write_sound(folder / "good_day.wav")
    said = action(act('<speech ref="good_day.wav"/>'), folders=[folder])
    assert said == Speech("", recording=Recording(str(folder / "good_day.wav")))


def test_no_recording_is_taken_from_outside_the_folders(folder):
    write_sound(folder.parent / "outside.wav")
    (folder / "link.wav").symlink_to(folder.parent / "outside.wav")
    for ref in ("../outside", folder.parent / "outside.wav", "link"):
        reading = read_bml(act(f'<speech id="s" ref="{ref}">Hello</speech>'), folders=[folder])
        assert faults(reading) == [("block1:s", "CANNOT_CREATE_BEHAVIOR", False)]
        assert reading.blocks[0].speeches() == [Speech("Hello")]
