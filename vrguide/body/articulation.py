"""The mouth's shape through an utterance.

Sounds mingle by firmness, after Cohen and Massaro's dominance model. Three things keep their own time:
rounding begins in the consonants before its vowel, the lips meet quickly, and the jaw follows more slowly.
"""

import bisect
import functools
from operator import attrgetter
from typing import NamedTuple

from vrguide.body import arkit
from vrguide.body.curves import ease
from vrguide.body.faces import Faces, Viseme
from vrguide.space import Floats
from vrguide.utterance import Span

BLEND = 0.065  # seconds to either side of a sound's edge over which it mingles with its neighbours
CONTACT_BLEND = 0.045  # in which the lips close before a contact, and part after it
JAW_BLEND = 0.085  # and in which the jaw does
JAW_SHUT = 0.01  # seconds to either side of a contact's middle, so that a frame always shows it
SILENCE_FIRMNESS = 0.5
ANTICIPATION = 0.25  # seconds before a rounded vowel from which consonants are rounded too
ROUNDED_EARLY = 0.75  # the share of its rounding that they take
EXPRESSION_KEPT = 0.6  # of a smile or frown, while the mouth forms a sound
GAPE_KEPT = 0.1  # of a jaw that an expression has dropped
GAPE_CLOSING, FIRST_CLENCH = 0.25, 0.14  # seconds into speech by which it has risen so far, and can shut
SMILE_LOST = 0.9  # to fully rounded lips

_START, _END = attrgetter("start"), attrgetter("end")
_JAW, _CLOSE, _PUCKER = (arkit.PLACES[name] for name in ("jawOpen", "mouthClose", "mouthPucker"))
_ROUNDING = arkit.weights({"mouthPucker": 1, "mouthFunnel": 1})
_PUCKERING = arkit.weights({"mouthPucker": 1})  # a funnel would part the lips
_SPREADING = arkit.weights({"mouthSmile*": 1, "mouthDimple*": 1, "mouthStretch*": 1})


class Sound(NamedTuple):
    start: float
    end: float
    viseme: Viseme
    shapes: Floats  # the viseme's, as its neighbours colour them


class Articulation:
    def __init__(self, phonemes: tuple[Span, ...], faces: Faces) -> None:
        self._sounds = _anticipating(_sounds(phonemes, faces))

    def shape(self, moment: float, weight: float, face: Floats) -> None:
        """Mixes the mouth at that `moment` of the utterance into the ARKit weights `face`."""
        sounds, mouth = self._sounds, face * 0.0
        first = bisect.bisect_left(sounds, moment - JAW_BLEND, key=_END)
        last = bisect.bisect_right(sounds, moment + JAW_BLEND, key=_START)
        voiced = total = contact = clenched = 0.0
        touching, closed_jaw = mouth, 0.0
        for start, end, viseme, shapes in sounds[first:last]:
            share = ease(0.5 + (moment - start) / (2 * BLEND)) - ease(0.5 + (moment - end) / (2 * BLEND))
            voiced += share
            if not viseme.contact:
                total += share * viseme.firmness
                mouth += shapes * (share * viseme.firmness)
                continue
            total += share * SILENCE_FIRMNESS
            beyond = max(start - moment, moment - end)
            if (touch := ease(1 - beyond / CONTACT_BLEND)) > contact:
                contact, touching = touch, shapes
            from_middle = abs(moment - (start + end) / 2) - JAW_SHUT
            if (clench := ease(1 - from_middle / (JAW_BLEND + (end - start) / 2 - JAW_SHUT))) > clenched:
                clenched, closed_jaw = clench, shapes[_JAW]
        mouth /= total + SILENCE_FIRMNESS * max(1 - voiced, 0.0)
        jaw = mouth[_JAW] * (1 - clenched) + closed_jaw * clenched
        mouth += (touching - mouth) * contact
        # The lips stay together over a jaw that is still on its way.
        mouth[_JAW], mouth[_CLOSE] = jaw, mouth[_CLOSE] + max(jaw - mouth[_JAW], 0.0)
        gaping = face[_JAW] * (1 - weight * ease(moment / GAPE_CLOSING) * (1 - GAPE_KEPT))
        gaping *= 1 - weight * ease(moment / FIRST_CLENCH) * clenched
        face[arkit.MOUTH] *= 1 - weight * max(contact, (1 - EXPRESSION_KEPT) * min(voiced, 1.0))
        face[_JAW], face[_CLOSE] = gaping, face[_CLOSE] + weight * contact * gaping
        face *= 1 - _SPREADING * (weight * SMILE_LOST * mouth[_PUCKER])
        face += mouth * weight


def _sounds(phonemes: tuple[Span, ...], faces: Faces) -> list[Sound]:
    """The letters of one phoneme share its time. A mark that comes alone continues the sound before it."""
    sounds: list[Sound] = []
    for span in phonemes:
        visemes = faces.visemes_of(span.text) or [sound.viseme for sound in sounds[-1:]]
        for place, viseme in enumerate(visemes):
            length = (span.end - span.start) / len(visemes)
            start = span.start + place * length
            sounds.append(Sound(start, start + length, viseme, viseme.shapes))
    return sounds


def _anticipating(sounds: list[Sound]) -> list[Sound]:
    coming = None  # the next sound that has a rounding of its own
    for place in reversed(range(len(sounds))):
        sound = sounds[place]
        if not sound.viseme.takes_rounding:
            coming = sound
        elif coming and coming.start - sound.start < ANTICIPATION:
            sounds[place] = sound._replace(shapes=_rounded(sound.viseme, coming.viseme))
    return sounds


@functools.lru_cache(maxsize=512)
def _rounded(consonant: Viseme, vowel: Viseme) -> Floats:
    rounding = ROUNDED_EARLY * vowel.shapes * (_PUCKERING if consonant.contact else _ROUNDING)
    shapes: Floats = consonant.shapes * (1 - _SPREADING * rounding[_PUCKER]) + rounding
    return shapes
