"""Single words made slower, faster or stronger, as SSML's prosody and emphasis ask."""

from dataclasses import replace

import numpy as np

from vrguide.speech.limiter import limited
from vrguide.speech.script import FASTEST, SLOWEST
from vrguide.speech.stretching import sound_of
from vrguide.utterance import Utterance, in_order

_SWELL = 0.02  # seconds over which a word's gain comes and goes


def with_manner(utterance: Utterance) -> Utterance:
    """The gaps between words keep their length, so breaks stay exact."""
    words, rate = utterance.words, utterance.rate
    marked = [
        (words[saying.word], saying)
        for saying in utterance.line.sayings
        if (saying.rate, saying.gain) != (1, 1) and words[saying.word].end > words[saying.word].start
    ]
    if not marked:
        return utterance
    gains, pace = np.ones(len(utterance.samples)), {0.0: 0.0}
    added = 0.0
    for word, saying in marked:
        first, last = round(word.start * rate), round(word.end * rate)
        edge = np.arange(len(gains[first:last]))
        gains[first:last] += (saying.gain - 1) * np.minimum(
            np.minimum(edge, edge[::-1]) / (_SWELL * rate), 1.0
        )
        pace.setdefault(word.start, word.start + added)
        added += (word.end - word.start) * (1 / min(max(saying.rate, SLOWEST), FASTEST) - 1)
        pace[word.end] = word.end + added
    pace.setdefault(utterance.duration, utterance.duration + added)
    louder = np.where(gains == 1, utterance.samples, 32767 * limited(utterance.samples * gains / 32767))
    shaped = replace(utterance, samples=louder.astype(np.int16))
    shaped = shaped.fitted(sorted(pace.items()))
    samples = np.concatenate(list(sound_of(shaped)))
    words, phonemes = (in_order(spans, len(samples) / rate) for spans in (shaped.words, shaped.phonemes))
    return replace(shaped, words=words, phonemes=phonemes, samples=samples, pace=())
