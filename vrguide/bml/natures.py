"""The time that each kind of behaviour takes by nature, and the cue that it gets once times are chosen."""

import math
from dataclasses import replace
from itertools import accumulate, pairwise

from vrguide.bml.actions import PLAIN, Action, BodyAction, Locomotion, Marker, Speech, Wait
from vrguide.bml.performers import Performers
from vrguide.bml.phases import performable
from vrguide.bml.runs import Part
from vrguide.bml.timing import Phase, Refusal, Timing
from vrguide.utterance import Utterance

NOT_YET = 0.04  # a walk's end is kept this far ahead, more than a tick, until the body has arrived
_QUICKEST, _SLOWEST = 0.6, 1.7  # of its natural time, in which a voice is still understood
_NOTICEABLE = 0.002  # seconds


def exactly(seconds: float) -> Phase:
    return Phase(seconds, seconds, seconds)


def timing_of(action: Action, actor: str, performers: Performers) -> Timing | Refusal:
    if isinstance(action, Speech):
        utterance = performers.utterance(actor, action)
        assert utterance is not None
        return _speech_timing(action, utterance)
    if isinstance(action, Wait):
        phase = Phase(0, 0, hold=True) if action.duration is None else exactly(action.duration)
        return Timing(action, PLAIN, (phase,))
    if not isinstance(action, BodyAction):
        return Timing(action, PLAIN, (exactly(0.0),))
    timing = performers.plan(actor, action)
    if isinstance(timing, Timing) and timing.predicted:
        seconds = max(timing.phases[0].preferred, NOT_YET)
        return replace(timing, phases=(Phase(max(_QUICKEST * seconds, NOT_YET), seconds),))
    return timing


def commit(part: Part) -> None:
    """Fits the part to its first times. A revision may move it, but not change its pace or hurry it more."""
    lengths = [later - earlier for earlier, later in pairwise(part.times.values())]
    natural = [phase.preferred for phase in part.phases]
    if part.hurries:
        part.phases = tuple(
            phase if length >= phase.least else replace(phase, least=length)
            for phase, length in zip(part.phases, lengths, strict=True)
        )
    elif part.bodily:
        part.phases = tuple(map(exactly, lengths))
        if math.dist(natural, lengths) > _NOTICEABLE:
            _change_pace(part, natural, lengths)


def write_cue(part: Part) -> None:
    times = list(part.times.values())
    if part.hurries:
        kept = part.points.index("stroke") if "stroke" in part.points and not part.reported else 0
        times = performable(part.timing.phases[: len(part.phases)], times, kept)
        for at, point in enumerate(part.points[: part.reported]):
            times[at] = part.cue.times[point]
        times = list(accumulate(times, max))
    times += [math.inf] * (len(part.timing.points) - len(times))
    part.cue.times.update(zip(part.timing.points, times, strict=True))


def _change_pace(part: Part, natural: list[float], lengths: list[float]) -> None:
    cue = part.cue
    if cue.utterance:
        pace = dict(zip(accumulate(natural, initial=0.0), accumulate(lengths, initial=0.0), strict=True))
        cue.utterance = cue.utterance.fitted(list(pace.items()))
    elif isinstance(cue.action, Locomotion):
        cue.action = replace(cue.action, seconds=lengths[0])


def _speech_timing(speech: Speech, utterance: Utterance) -> Timing:
    words = utterance.words
    paused = {before for before, _ in speech.pauses}

    def time_of(marker: Marker) -> float:
        before = min(marker.words_before, len(words))
        if marker.closes or (before == len(words) and marker.words_before not in paused):
            return words[before - 1].end if before else 0.0
        return words[before].start if before < len(words) else utterance.duration

    times = accumulate([0.0, *map(time_of, speech.markers), utterance.duration], max)
    lengths = (later - earlier for earlier, later in pairwise(times))
    phases = tuple(Phase(_QUICKEST * length, length, _SLOWEST * length) for length in lengths)
    points = ("start", *(marker.id for marker in speech.markers), "end")
    return Timing(speech, points, phases, frozenset({"voice"}), utterance=utterance)
