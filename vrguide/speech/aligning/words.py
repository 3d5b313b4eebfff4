"""The model's words and phonemes, carried along the warping path onto the recording."""

from dataclasses import dataclass

import numpy as np

from vrguide.space import Bools, Floats, Ints
from vrguide.speech.aligning.spectra import STEP, band_powers, comparable, unit_rows
from vrguide.speech.aligning.warping import BREAK, PAUSE, SOUND, Chain, warp
from vrguide.utterance import Span, Utterance

_SHIFTS = (1.0, 1.15)  # of the model's formants: a man's, and a woman's or a child's
_SENTENCE_GAP = 0.4  # seconds of the model's silence
_SAMPLE = 400  # frames of the model that each of the recording's is measured against
_BLOCK = 100  # frames
_CHATTER = 0.9  # speech that is not in the text counts as the model's frames do at this quantile
_CHATTER_COST = 0.15
_PRIOR = 100.0  # frames of evidence that weigh as much as the model's own voice
_LESSONS = 2


@dataclass(frozen=True, slots=True, eq=False)
class Alignment:
    words: list[Span]  # one that was not heard has no length
    phonemes: list[Span]
    owners: Ints  # for each frame, the word that is being said, or -1
    merits: Floats  # (frames, 2): by how much its own sound, and the best of any, fit it better than average


def align(samples: Floats, rate: int, voiced: Bools, model: Utterance) -> Alignment:
    """`voiced` marks the recording's frames that hold speech. Both it and the model must have some."""
    powers = band_powers(samples, rate)
    voiced = voiced[: len(powers)]
    sources, kinds, owners = _links(model)
    trials = [_trial(powers, voiced, model, sources, kinds, shift) for shift in _SHIFTS]
    heard, _, chain, path = max(trials, key=lambda trial: _fit(*trial).sum())
    merits = _merits(heard, chain, path)  # before any lesson, which would flatter a wrong text
    for _ in range(_LESSONS):
        taught = _taught(heard, chain, path)
        path = warp(heard, _chatter(heard, taught), taught, near=path)
    return Alignment(*_carried(model, sources, owners, path), owners[path], merits)


def _links(model: Utterance) -> tuple[Ints, Ints, Ints]:
    """For each link of the chain: the model's frame, the kind and the word. A gap has -1 for both."""
    links, end = [(-1, BREAK, -1)], 0.0
    for index, word in enumerate(model.words):
        if frames := range(round(word.start / STEP), round(word.end / STEP)):
            if len(links) > 1:
                links.append((-1, BREAK if word.start - end > _SENTENCE_GAP else PAUSE, -1))
            links += [(frame, SOUND, index) for frame in frames]
            end = word.end
    sources, kinds, owners = np.array([*links, links[0]]).T.copy()
    return sources, kinds, owners


def _trial(
    powers: Floats, voiced: Bools, model: Utterance, sources: Ints, kinds: Ints, shift: float
) -> tuple[Floats, Floats, Chain, Ints]:
    own = band_powers(model.samples, model.rate, shift)
    heard, rows, silence = comparable(powers, voiced, own, np.isin(np.arange(len(own)), sources))
    chain = Chain(
        np.where((kinds == SOUND)[:, None], rows[np.minimum(sources, len(rows) - 1)], silence), kinds
    )
    chatter = _chatter(heard, chain)
    return heard, chatter, chain, warp(heard, chatter, chain)


def _chatter(heard: Floats, chain: Chain) -> Floats:
    sample = chain.rows[:: 2 * len(chain.rows) // _SAMPLE + 1]
    blocks = np.array_split(heard, len(heard) // 2000 + 1)
    result: Floats = np.concatenate([np.quantile(block @ sample.T, _CHATTER, axis=1) for block in blocks])
    return result - _CHATTER_COST


def _fit(heard: Floats, chatter: Floats, chain: Chain, path: Ints) -> Floats:
    likeness: Floats = np.einsum("ij,ij->i", heard, chain.rows[path])
    return np.where(chain.kinds[path] == BREAK, np.maximum(likeness, chatter), likeness)


def _merits(heard: Floats, chain: Chain, path: Ints) -> Floats:
    """Warping finds some likeness in anything, so it is measured against what other sounds nearby offer."""
    merits = np.zeros((len(heard), 2))
    sounds = np.flatnonzero(chain.kinds == SOUND)
    for first in range(0, len(heard), _BLOCK):
        block = slice(first, first + _BLOCK)
        middle = np.searchsorted(sounds, np.median(path[block]))
        start = max(min(int(middle) - _SAMPLE // 2, len(sounds) - _SAMPLE), 0)
        rivals = heard[block] @ chain.rows[sounds[start : start + _SAMPLE]].T
        own = np.einsum("ij,ij->i", heard[block], chain.rows[path[block]])
        merits[block] = np.transpose([own, np.maximum(own, rivals.max(axis=1))] - rivals.mean(axis=1))
    return merits


def _taught(heard: Floats, chain: Chain, path: Ints) -> Chain:
    """The chain in the reader's own voice, by ridge regression on the frames that were matched."""
    said = chain.kinds[path] == SOUND
    own, prior = chain.rows[path[said]], np.eye(heard.shape[1]) * _PRIOR / heard.shape[1]
    accent = np.linalg.solve(own.T @ own + prior, own.T @ heard[said] + prior)
    return Chain(
        np.where((chain.kinds == SOUND)[:, None], unit_rows(chain.rows @ accent), chain.rows), chain.kinds
    )


def _carried(model: Utterance, sources: Ints, owners: Ints, path: Ints) -> tuple[list[Span], list[Span]]:
    links = np.flatnonzero(sources >= 0)
    frames = sources[links]

    def moved(span: Span) -> Span:
        first, last = np.searchsorted(frames, [round(span.start / STEP), round(span.end / STEP)])
        after = links[last - 1] + 1 if last else 0
        start, end = np.searchsorted(path, [links[first] if last > first else after, after]) * STEP
        return Span(span.text, float(start), float(end))

    return list(map(moved, model.words)), list(map(moved, model.phonemes))
