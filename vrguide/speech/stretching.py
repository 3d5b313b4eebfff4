"""An utterance's sound at its pace and its own pitch, made piece by piece as it is needed.

The method is waveform-similarity overlap-add (Verhelst and Roelands, 1993). It suits one voice, at about
half to twice its length; music and several voices at once come out rough.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from vrguide.space import Floats
from vrguide.utterance import Utterance

_HOP = 0.015  # seconds from one splice to the next: longer than the period of a deep voice
_REACH = 0.008  # how far to either side of its time a splice may be taken: half such a period
_HOPS_IN_A_PIECE = 8


def sound_of(utterance: Utterance, start: float = 0.0) -> Iterator[NDArray[np.int16]]:
    """What is heard from `start` seconds to the end, in pieces."""
    samples, rate = utterance.samples, utterance.rate
    first, last = round(start * rate), round(utterance.duration * rate)
    if not utterance.pace:
        yield samples[first:]
        return
    hop, reach = round(_HOP * rate), round(_REACH * rate)
    own, wanted = np.transpose(utterance.pace) * rate
    rise = np.sin(np.linspace(0.0, np.pi / 2, hop)) ** 2
    flow = round(float(np.interp(first, wanted, own)))  # where the sound would go on with no splice
    for begin in range(first, last, hop * _HOPS_IN_A_PIECE):
        hops = []
        for due in np.interp(begin + hop * np.arange(_HOPS_IN_A_PIECE), wanted, own).round().astype(int):
            going = _excerpt(samples, flow, 2 * hop)
            near = _excerpt(samples, due - reach, 2 * (hop + reach))
            best = _likest(near, going)
            hops.append(going[:hop] + rise * (near[best : best + hop] - going[:hop]))
            flow = due - reach + best + hop
        yield np.concatenate(hops)[: last - begin].round().astype(np.int16)


def _excerpt(samples: NDArray[np.int16], first: int, count: int) -> Floats:
    """Silence stands for what lies beyond either end."""
    excerpt = np.zeros(count)
    inside = samples[max(first, 0) : max(first + count, 0)]
    excerpt[max(-first, 0) :][: len(inside)] = inside
    return excerpt


def _likest(sound: Floats, pattern: Floats) -> int:
    """Where in `sound` the normalised correlation with `pattern` is greatest."""
    sums = np.concatenate([[0.0], np.cumsum(sound**2)])
    energies = sums[len(pattern) :] - sums[: -len(pattern)]
    return int(np.argmax(np.correlate(sound, pattern) / np.sqrt(energies + 1.0)))
