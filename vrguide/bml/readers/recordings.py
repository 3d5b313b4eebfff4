"""Recorded speech, and the side files that say when its words and mouth shapes come."""

import wave
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

from vrguide.bml.actions import Speech
from vrguide.bml.readers import visemes
from vrguide.bml.readers.attributes import Attributes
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
    return folders.file(stem, SOUND_SUFFIXES if stem == ref else (ref[len(stem) :],))


def is_side_file(block: Node) -> bool:
    """Timing data, rather than a request."""
    speeches = block.named("speech")
    if len(speeches) != 1:
        return False
    speech, lips = speeches[0], block.named("lips")
    if not (lips or block.named("curves") or speech.named("description")):
        return False
    inside = list(speech.descendants())
    timed = any(node.name == "sync" and "time" in node.values for node in inside)
    has_sound = speech.get("ref") or any(node.name == "file" for node in inside)
    return timed or bool(
        block.named("curves") or (has_sound and 0 < len(visemes.read_lips(block)) == len(lips))
    )


def recorded(
    asked: Speech, ref: str, sound: Path | None, attributes: Attributes, side: Node | None
) -> Speech:
    """The speech as it was recorded. Without a `sound`, a side file still gives words and markers."""
    heard = _heard(side, sound, attributes) if side else _heard_in_side_file(ref, sound, attributes)
    speech = with_markers_of(heard, asked) if heard.text else asked
    return replace(speech, language=asked.language, recording=heard.recording)


def with_markers_of(speech: Speech, other: Speech) -> Speech:
    """Adds those that it lacks. Where the words differ, they fall as far through it as through the other."""
    names = {marker.id for marker in speech.markers}
    scale = len(speech.text.split()) / max(len(other.text.split()), 1)
    added = [
        m._replace(words_before=round(m.words_before * scale)) for m in other.markers if m.id not in names
    ]
    markers = sorted([*speech.markers, *added], key=lambda marker: (marker.words_before, not marker.closes))
    return replace(speech, markers=tuple(markers))


def _heard_in_side_file(ref: str, sound: Path | None, attributes: Attributes) -> Speech:
    scope = attributes.scope
    folders = scope.origin.folders.led_by(sound.parent) if sound else scope.origin.folders
    path = folders.file(f"{sound.stem if sound else stem_of(ref)}.bml")
    alone = Speech("", recording=Recording(str(sound)) if sound else None)
    if path is None or path == Path(scope.origin.source).absolute():
        return alone
    origin = replace(scope.origin, source=str(path))
    if (file := sound or path) not in origin.recordings:
        origin.recordings[file] = alone
        try:
            root = parse(decode(read_bytes(path, MOST_SIDE_BYTES)), origin)
            side = next((node for node in root.descendants() if node.name == "bml"), None)
            if side is None or side.fault:
                raise (side and side.fault) or Fault("this is no side file. Put its timing in a <bml>.")
            in_side_file = Attributes(side, replace(scope, origin=origin), attributes.part)
            origin.recordings[file] = _heard(side, sound, in_side_file)
        except InputError as error:
            attributes.warn(str(error))
        except Fault as fault:
            origin.warn(fault.line or 1, str(fault), fault.kind, scope.block, attributes.part)
    return origin.recordings[file]


def _heard(side: Node, sound: Path | None, attributes: Attributes) -> Speech:
    transcripts = [Transcript(speech, attributes) for speech in side.named("speech")[:1]]
    heard = transcripts[0].speech() if transcripts else Speech("")
    words = _word_spans(heard, transcripts[0].times) if transcripts else ()
    length = _length(sound) if sound else None
    if words and words[-1].end > (length or _LONGEST_RECORDING) + _SLACK:
        attributes.warn("its words go on after the recording. Give their times in seconds.", line=side.line)
        words = ()
    phonemes = _phonemes(side, length, attributes)
    return replace(heard, recording=Recording(str(sound), words, phonemes) if sound else None)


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
