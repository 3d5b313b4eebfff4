"""What must hold for any bytes at all. The fuzzer and the property tests share it."""

import math
import wave

import numpy as np

from vrguide.bml.actions import Create, Speech
from vrguide.bml.block import moments
from vrguide.bml.feedback import as_xml
from vrguide.bml.readers.files import read_file
from vrguide.bml.readers.points import points_of
from vrguide.bml.readers.text import read_bml
from vrguide.bml.realizer import Realizer
from vrguide.bml.timing import Phase, Timing
from vrguide.utterance import Line, Span, Utterance

WORD_SECONDS = 0.3


def write_sound(path, seconds=1.0):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(2 * round(8000 * seconds)))


def furnish(folder):
    """With a recording, and files to include."""
    write_sound(folder / "hello.wav")
    (folder / "nod.xml").write_text('<act><bml><head type="NOD"/></bml></act>')
    (folder / "more.seq").write_text("1 test bml file nod.xml\n2 seq input")
    return folder


class Puppets:
    """Performers who can do anything, and cost nothing."""

    def __init__(self):
        self._actors = ["guide", "smith", "doctor"]

    def actors(self):
        return self._actors

    def utterance(self, actor, speech):
        words = speech.text.split()
        spans = tuple(Span(word, at * WORD_SECONDS, (at + 1) * WORD_SECONDS) for at, word in enumerate(words))
        return Utterance(Line(speech.text), spans, (), np.zeros(3 * len(words), np.int16), 10)

    def plan(self, actor, action):
        points = points_of(action).own
        return Timing(
            action, points, (Phase(0.1, 0.2),) * (len(points) - 1), frozenset({type(action).__name__})
        )

    def direct(self, actor, action):
        if isinstance(action, Create):
            self._actors.append(action.name)


def exercise(data, folder):
    """As a file of any kind, and as a side file. The `folder` is furnished."""
    path = folder / "input"
    path.write_bytes(data)
    check(read_file(path))
    if b"<lips" in data or b"<curve" in data or b"time=" in data:
        path.replace(folder / "hello.bml")
        check(read_bml('<speech ref="hello">Hi <tm id="m"/>you</speech>', folders=[folder]))
        (folder / "hello.bml").unlink()


def check(reading):
    for warning in reading.warnings:
        assert "line " in warning.message
        assert len(warning.message) < 3000
        as_xml(warning)
    for block in reading.blocks:
        assert len({behaviour.id for behaviour in block.behaviours}) == len(block.behaviours)
        assert all(math.isfinite(moment.offset) for moment in (block.delivery, *moments(block.relations())))
        for speech in block.speeches():
            check_speech(speech)
    realizer = Realizer(Puppets())
    realizer.send(reading)
    for time in (0.0, 1.0, 10.0, 1e6):
        realizer.advance(time)
        for feedback in realizer.take_feedback():
            as_xml(feedback)


def check_speech(speech: Speech):
    count = len(speech.text.split())
    places = [marker.words_before for marker in speech.markers]
    assert places == sorted(places)
    assert all(0 <= place <= count for place in [*places, *(after for after, _ in speech.pauses)])
    assert len({marker.id for marker in speech.markers}) == len(places)
    assert 0.3 < speech.rate <= 3
    if recording := speech.recording:
        assert len(recording.words) in (0, count)
        for spans in (recording.words, recording.phonemes):
            times = [round(time, 9) for span in spans for time in (span.start, span.end)]
            assert times == sorted(times)
            assert all(0 <= time < 1000 for time in times)
