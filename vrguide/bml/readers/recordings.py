"""Recorded speech, and the side files that say when its words and mouth shapes come."""

import wave
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

from vrguide.bml.actions import Speech
from vrguide.bml.readers import visemes
from vrguide.bml.readers.attributes import Attributes
from vrguide.bml.readers.folders import find_inside
from vrguide.bml.readers.limits import MOST_SIDE_BYTES
from vrguide.bml.readers.markup import parse
from vrguide.bml.readers.nodes import Node
from vrguide.bml.readers.origin import Fault, shown
from vrguide.bml.readers.transcript import Transcript
from vrguide.errors import InputError, suggest
from vrguide.files import decode, read_bytes
from vrguide.utterance import Recording, Span

SOUND_SUFFIXES = (".wav", ".flac", ".ogg", ".opus", ".mp3", ".m4a", ".aiff", ".aif", ".au")
_LONGEST_RECORDING = 600.0  # seconds, supposed of one whose length is not known
_SLACK = 0.5  # seconds by which the mouth may go on after the sound


def stem_of(ref: str) -> str:
    return ref.rpartition(".")[0] if ref.lower().endswith(SOUND_SUFFIXES) else ref


def find_sound(ref: str, attributes: Attributes) -> Path | None:
    folders, stem = attributes.scope.origin.folders, stem_of(ref)
    return find_inside(folders, stem, SOUND_SUFFIXES if stem == ref else (ref[len(stem) :],))


def is_side_file(block: Node) -> bool:
    """Timing data, rather than a request."""
    speeches = block.named("speech")
    if len(speeches) != 1 or not (block.named("lips") or block.named("curves")):
        return False
    inside = speeches[0].descendants()
    recorded = any("time" in node.values or node.name == "file" for node in inside if node.name != "break")
    return recorded or bool(block.named("curves") or speeches[0].get("ref"))


def recorded(
    asked: Speech, ref: str, sound: Path | None, attributes: Attributes, side: Node | None
) -> Speech:
    """The speech as it was recorded. Without a `sound`, a side file still gives words and markers."""
    if side is None:
        side, attributes = _open_side_file(ref, sound, attributes)
    if side is None:
        return replace(asked, recording=Recording(str(sound))) if sound else asked
    speech = next(iter(side.named("speech")), None)
    transcript = Transcript(speech, attributes) if speech else None
    heard = transcript.speech() if transcript else Speech("")
    length = _length(sound) if sound else None
    words = _word_spans(heard, transcript.times) if transcript else ()
    if words and words[-1].end > (length or _LONGEST_RECORDING) + _SLACK:
        attributes.warn("its words go on after the recording. Give their times in seconds.", line=side.line)
        words = ()
    phonemes = _phonemes(side, length, attributes)
    merged = with_markers_of(heard, asked) if heard.text else asked
    recording = Recording(str(sound), words, phonemes) if sound else None
    return replace(merged, language=asked.language, recording=recording)


def with_markers_of(speech: Speech, other: Speech) -> Speech:
    """Adds those that it lacks. Where the words differ, they fall as far through it as through the other."""
    names = {marker.id for marker in speech.markers}
    scale = len(speech.text.split()) / max(len(other.text.split()), 1)
    added = [
        m._replace(words_before=round(m.words_before * scale)) for m in other.markers if m.id not in names
    ]
    markers = sorted([*speech.markers, *added], key=lambda marker: (marker.words_before, not marker.closes))
    return replace(speech, markers=tuple(markers))


def _open_side_file(ref: str, sound: Path | None, attributes: Attributes) -> tuple[Node | None, Attributes]:
    """Its <bml>, and attributes whose warnings name that file."""
    scope = attributes.scope
    path = find_inside([sound.parent], f"{sound.stem}.bml") if sound else None
    if (path := path or find_inside(scope.origin.folders, f"{stem_of(ref)}.bml")) is None:
        return None, attributes
    origin = replace(scope.origin, source=str(path))
    try:
        if (root := origin.side_files.get(path)) is None:
            root = origin.side_files[path] = parse(decode(read_bytes(path, MOST_SIDE_BYTES)), origin)
        side = next((node for node in root.descendants() if node.name == "bml"), None)
        if side is None or side.fault:
            raise (side and side.fault) or Fault("this is no side file. Put its timing in a <bml>.")
    except InputError as error:
        attributes.warn(str(error))
    except Fault as fault:
        origin.warn(fault.line or 1, str(fault), fault.kind, scope.block, attributes.part)
    else:
        return side, Attributes(side, replace(scope, origin=origin), attributes.part)
    return None, attributes


def _word_spans(speech: Speech, times: dict[str, float]) -> tuple[Span, ...]:
    """Words with no marker between them share their time by length. None, unless all are timed in order."""
    words = speech.text.split()
    timed = [(marker.words_before, times[marker.id]) for marker in speech.markers if marker.id in times]
    spans = []
    for (first, start), (last, end) in pairwise(timed):
        if not 0 <= start <= end:
            return ()
        edges = [0, *accumulate(map(len, words[first:last]))]
        spans += [
            Span(word, start + (end - start) * begins / edges[-1], start + (end - start) * ends / edges[-1])
            for word, (begins, ends) in zip(words[first:last], pairwise(edges), strict=True)
        ]
    return tuple(spans) if len(spans) == len(words) else ()


def _phonemes(side: Node, length: float | None, attributes: Attributes) -> tuple[Span, ...]:
    shapes = visemes.read_lips(side) or visemes.read_curves(side)
    last = (length or _LONGEST_RECORDING) + _SLACK
    for node, span in [shape for shape in shapes if shape[1].end > last][:1]:
        recording = f"recording of {length:.2f} s" if length else "recording"
        message = f"a viseme ends at {span.end:g} s, after the {recording}. Give its times in seconds."
        attributes.warn(message, line=node.line)
        return ()  # the unit is wrong, so the others cannot be trusted
    known = (*visemes.SOUNDS, *visemes.SILENCES)
    for node, span in [shape for shape in shapes if shape[1].text not in known][:1]:
        attributes.warn(
            f'the viseme "{shown(span.text)}" is unknown. {suggest(span.text, known)}', line=node.line
        )
    return visemes.as_phonemes([span for _, span in shapes])


def _length(sound: Path) -> float | None:
    """Seconds, if a header says so. Decoding is left to the process that makes speech."""
    try:
        with wave.open(str(sound)) as file:
            return float(file.getnframes() / file.getframerate())
    except (OSError, EOFError, wave.Error, ZeroDivisionError, RuntimeError):
        return None
