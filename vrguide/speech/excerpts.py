"""One sentence, cut out of the aligned recording of a whole text."""

import numpy as np

from vrguide.speech.takes import loudness_of
from vrguide.utterance import Line, Span, Utterance, in_order

_LEAD, _TAIL = 0.12, 0.25  # seconds kept round the words, for a soft onset and the room's ring
_DOUBT = 0.06  # how far into a word the cut may go, since its time is an estimate
_WINDOW = 0.01
_FADE = 0.01


def excerpt(whole: Utterance, line: Line, first: int) -> Utterance:
    """`line` holds the words of `whole` from number `first` on. Excerpts never share a sample."""
    end = first + len(line.text.split())
    words = whole.words[first:end]
    before, own, after = (
        [word for word in part if word.end > word.start]
        for part in (whole.words[:first], words, whole.words[end:])
    )
    start = stop = 0.0
    if own:
        start, stop = max(own[0].start - _LEAD, 0.0), min(own[-1].end + _TAIL, whole.duration)
        start = max(start, _parting(whole, before[-1], own[0])) if before else start
        stop = max(min(stop, _parting(whole, own[-1], after[0])), start) if after else stop
    samples = whole.samples[round(start * whole.rate) : round(stop * whole.rate)]
    edge = np.arange(len(samples))
    fade = np.minimum(np.minimum(edge, edge[::-1]) / (_FADE * whole.rate), 1.0)
    phonemes = [
        each for each in whole.phonemes if own and own[0].start <= (each.start + each.end) / 2 <= own[-1].end
    ]

    def moved(spans: list[Span]) -> tuple[Span, ...]:
        shifted = (Span(span.text, span.start - start, span.end - start) for span in spans)
        return in_order(shifted, len(samples) / whole.rate)

    return Utterance(line, moved(list(words)), moved(phonemes), (samples * fade).astype(np.int16), whole.rate)


def _parting(whole: Utterance, last: Span, following: Span) -> float:
    """Where two sentences part: in the pause, or at the quietest moment if the speaker runs on."""
    gap = following.start - last.end
    if gap > _LEAD:
        return last.end + gap * _TAIL / (_LEAD + _TAIL)
    begin = max(last.end - _DOUBT, (last.start + last.end) / 2)
    end = min(following.start + _DOUBT, (following.start + following.end) / 2)
    samples = whole.samples[round(begin * whole.rate) : round(end * whole.rate)]
    loudness = loudness_of(samples.astype(float), whole.rate, _WINDOW)[:-1]  # the last is padded
    return begin + (int(np.argmin(loudness)) + 0.5) * _WINDOW if len(loudness) else last.end
