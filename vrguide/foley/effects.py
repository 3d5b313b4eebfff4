"""Takes of a sound, made ready to play: trimmed, joined up if they loop, and levelled against speech."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vrguide.foley.shaping import RATE, rms
from vrguide.frame import Clip
from vrguide.space import Floats
from vrguide.speech.limiter import PEAK_LEVEL
from vrguide.speech.takes import SPEECH_LEVEL

_EAR_SECONDS = 0.2  # over which the ear sums a short sound
_ONSET, _GONE = 0.03, 0.001  # of the peak
_LEAD, _FADE, _SEAM = 0.003, 0.03, 1.0  # seconds


@dataclass(frozen=True, slots=True)
class Effect:
    takes: tuple[Clip, ...]  # all equally loud
    gain: float  # at which they have their level
    radius: float = 1.0  # metres within which they keep it
    loops: bool = False
    detune: float = 0.0  # the share by which the speed may differ from one playing to the next


def loudness(samples: Floats, *, loops: bool) -> float:
    """The RMS of a loop, or of the loudest moment of anything else."""
    if loops:
        return rms(samples)
    count = round(_EAR_SECONDS * RATE)
    energy = np.cumsum(np.square(np.pad(samples, count), dtype=np.float64))
    return float(np.sqrt((energy[count:] - energy[:-count]).max() / count))


def levelled(takes: Sequence[Floats], *, loops: bool) -> tuple[tuple[Clip, ...], float]:
    """The clips, as loud as they can all be, and the gain at which they are as loud as speech."""
    even = [take / loudness(take, loops=loops) for take in takes]
    level = PEAK_LEVEL / max(float(np.abs(take).max()) for take in even)
    clips = tuple(Clip(np.rint(take * level * 32767).astype(np.int16), RATE) for take in even)
    return clips, SPEECH_LEVEL / level


def trimmed(samples: Floats) -> Floats:
    """It begins at once, and ends without a click."""
    size = np.abs(samples) / np.abs(samples).max()
    first = max(int(np.argmax(size > _ONSET)) - round(_LEAD * RATE), 0)
    kept = samples[first : np.flatnonzero(size > _GONE)[-1] + 1].astype(np.float64)
    if fade := min(round(_FADE * RATE), len(kept) // 4):
        kept[-fade:] *= np.linspace(1, 0, fade, endpoint=False)
    return kept


def joined(samples: Floats) -> Floats:
    """A loop from any recording: its end fades into its beginning at an even power."""
    sounding = np.flatnonzero(np.abs(samples) > _GONE * np.abs(samples).max())
    samples = samples[sounding[0] : sounding[-1] + 1]  # encoders add silence
    count = min(round(_SEAM * RATE), len(samples) // 4)
    turn, loop = np.linspace(0, np.pi / 2, count), samples[: len(samples) - count].astype(np.float64)
    loop[:count] = loop[:count] * np.sin(turn) + samples[len(samples) - count :] * np.cos(turn)
    return loop
