"""The mouth's shape through an utterance.

Sounds mingle by firmness, after Cohen and Massaro's dominance model. Three things keep their own time:
rounding begins in the consonants before its vowel, the lips meet quickly, and the jaw follows more slowly.
"""

import functools
from typing import NamedTuple

import numpy as np

from vrguide.body import arkit
from vrguide.body.curves import ease, mix
from vrguide.body.faces import SHAPES, Faces, Viseme
from vrguide.compiled import compiled, portable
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

_FIRST_OF_MOUTH = arkit.MOUTH.start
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
        sounds = _anticipating(_sounds(phonemes, faces))
        rows = [(start, end, viseme.firmness, viseme.contact) for start, end, viseme, _ in sounds]
        self._sounds = np.array(rows, float).reshape(-1, 4)
        self._shapes = np.array([sound.shapes for sound in sounds]).reshape(-1, SHAPES)

    def shape(self, moment: float, weight: float, face: Floats) -> None:
        """Mixes the mouth at that `moment` of the utterance into the ARKit weights `face`."""
        _shape(self._sounds, self._shapes, moment, weight, face)


@compiled
def _shape(sounds: Floats, shapes: Floats, moment: float, weight: float, face: Floats) -> None:
    mouth = np.zeros(SHAPES)
    voiced, contact, clenched = _mingle(sounds, shapes, moment, mouth)
    gaping = face[_JAW] * (1 - weight * ease(moment / GAPE_CLOSING) * (1 - GAPE_KEPT))
    gaping *= 1 - weight * ease(moment / FIRST_CLENCH) * clenched
    for shape in range(_FIRST_OF_MOUTH, SHAPES):
        face[shape] *= 1 - weight * max(contact, (1 - EXPRESSION_KEPT) * min(voiced, 1.0))
    face[_JAW], face[_CLOSE] = gaping, face[_CLOSE] + weight * contact * gaping
    for shape in range(SHAPES):
        face[shape] *= 1 - _SPREADING[shape] * weight * SMILE_LOST * mouth[_PUCKER]
        face[shape] += mouth[shape] * weight


@portable
def _mingle(sounds: Floats, shapes: Floats, moment: float, mouth: Floats) -> tuple[float, float, float]:
    """Adds the sounds round the `moment` to an empty `mouth`.

    Gives how far there is any sound, how far the lips touch, and how far the jaw is shut for that.
    """
    voiced = total = contact = clenched = closed_jaw = 0.0
    touching = 0
    for sound in range(len(sounds)):
        start, end, firmness, touches = sounds[sound]
        if end < moment - JAW_BLEND or start > moment + JAW_BLEND:
            continue
        share = ease(0.5 + (moment - start) / (2 * BLEND)) - ease(0.5 + (moment - end) / (2 * BLEND))
        voiced += share
        if not touches:
            total += share * firmness
            for shape in range(SHAPES):
                mouth[shape] += shapes[sound, shape] * share * firmness
            continue
        total += share * SILENCE_FIRMNESS
        touch = ease(1 - max(start - moment, moment - end) / CONTACT_BLEND)
        if touch > contact:
            contact, touching = touch, sound
        from_middle = abs(moment - (start + end) / 2) - JAW_SHUT
        clench = ease(1 - from_middle / (JAW_BLEND + (end - start) / 2 - JAW_SHUT))
        if clench > clenched:
            clenched, closed_jaw = clench, shapes[sound, _JAW]
    total += SILENCE_FIRMNESS * max(1 - voiced, 0.0)
    jaw = mix(mouth[_JAW] / total, closed_jaw, clenched)
    for shape in range(SHAPES):
        mouth[shape] = mix(mouth[shape] / total, shapes[touching, shape] if contact else 0.0, contact)
    # The lips stay together over a jaw that is still on its way.
    mouth[_JAW], mouth[_CLOSE] = jaw, mouth[_CLOSE] + max(jaw - mouth[_JAW], 0.0)
    return voiced, contact, clenched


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
