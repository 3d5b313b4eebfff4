"""Dynamic time warping, as a Viterbi search through a chain of the model's frames.

A reader may pause after any word. Between sentences she may also say what is not in the text, or leave a
sentence out, and the file may end anywhere.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vrguide.compiled import compiled
from vrguide.space import Floats, Ints
from vrguide.speech.aligning.spectra import unit_rows

SOUND, PAUSE, BREAK = range(3)  # a link is a frame of a word, the gap after a word, or after a sentence
_MOST_CELLS = 20_000_000  # a byte each; a larger search is first made coarsely
_WIDE, _NARROW = 150, 40  # frames of reach round a coarse path, and round a fine one
_SKIP = 5  # the move that passes over a sentence; the others advance by their own number
# Costs, in the units of likeness: for advancing by 0 to 3 frames, for starting a pause, for passing over a
# sentence or stopping at a pause, and for each frame that is left out.
_COSTS = np.array([0.12, 0.0, 0.06, 0.35, 1.5, 3.0, 0.05])


@dataclass(frozen=True, slots=True, eq=False)
class Chain:
    """It starts and ends with a BREAK, and no two gaps are neighbours."""

    rows: Floats  # (links, features)
    kinds: Ints


def warp(heard: Floats, chatter: Floats, chain: Chain, near: Ints | None = None) -> Ints:
    """The link of each frame. `chatter` is how well each frame passes for speech that is not in the text.

    `near` is an earlier path, which is only to be refined.
    """
    frames, links = len(heard), len(chain.kinds)
    if near is not None:
        firsts, lasts = _band(near, _NARROW, links)
    elif frames * links > _MOST_CELLS:
        firsts, lasts = _band(_coarse_path(heard, chatter, chain), _WIDE, links)
    else:
        firsts, lasts = np.zeros(frames, int), np.full(frames, links)
    return _search(heard, chatter, chain.rows, chain.kinds, firsts, lasts, _COSTS)


def _band(path: Ints, reach: int, links: int) -> tuple[Ints, Ints]:
    """For each frame, the range of links that are within reach of the path, along either axis."""
    padded = np.pad(path, reach, "edge")
    return np.maximum(padded[: len(path)] - reach, 0), np.minimum(padded[2 * reach :] + reach, links)


def _coarse_path(heard: Floats, chatter: Floats, chain: Chain) -> Ints:
    """From a search at a quarter of the detail."""
    frames, links = np.arange(len(heard)), np.arange(len(chain.kinds))
    is_break = chain.kinds == BREAK
    since_break = links - np.maximum.accumulate(links * is_break)
    heads = np.flatnonzero(is_break | (since_break % 4 == 1))
    coarse = Chain(unit_rows(np.add.reduceat(chain.rows, heads)), np.where(is_break[heads], BREAK, SOUND))
    rows = unit_rows(np.add.reduceat(heard, frames[::4]))
    path: Ints = heads[warp(rows, chatter[::4], coarse)][frames // 4]
    return path


@compiled
def _search(
    heard: Floats, chatter: Floats, rows: Floats, kinds: Ints, firsts: Ints, lasts: Ints, costs: Floats
) -> Ints:
    links = len(kinds)
    sounds = np.cumsum(kinds == SOUND)
    earlier_break, latest = np.zeros(links, np.int64), 0
    for link in range(links):
        earlier_break[link] = latest
        latest = link if kinds[link] == BREAK else latest
    offsets = np.cumsum(lasts - firsts) - lasts
    moves: NDArray[np.int8] = np.zeros((lasts - firsts).sum(), np.int8)
    before, now = np.full(links, -np.inf), np.full(links, -np.inf)
    before[0] = 0.0
    for frame in range(len(heard)):
        for link in range(firsts[frame], lasts[frame]):
            kind, likeness = kinds[link], 0.0
            for column in range(heard.shape[1]):
                likeness += heard[frame, column] * rows[link, column]
            best, move = before[link] - (costs[0] if kind == SOUND else 0.0), 0
            for step in range(1, min(link, 4) + 1):
                source = link - step
                advance = sounds[link] - sounds[source] + (kind != SOUND)
                score = before[source] - costs[min(advance, 3)] - (costs[4] if kind == PAUSE else 0.0)
                if advance <= 3 and score > best:
                    best, move = score, step
            if kind == BREAK:
                likeness = max(likeness, chatter[frame])
                source = earlier_break[link]
                score = before[source] - costs[5] - costs[6] * (link - source)
                if score > best:
                    best, move = score, _SKIP
            now[link] = best + likeness
            moves[offsets[frame] + link] = move
        before, now = now, before
        now[firsts[max(frame - 1, 0)] : lasts[frame]] = -np.inf
    unsaid = sounds[-1] - sounds
    ends_quietly = ((heard[-5:] * rows[0]).sum() - chatter[-5:].sum()) > 0
    link = int(np.argmax(before - costs[5] * ends_quietly * (unsaid > 0) - costs[6] * unsaid))
    path = np.zeros(len(heard), np.int64)
    for frame in range(len(heard) - 1, -1, -1):
        path[frame] = link
        move = moves[offsets[frame] + link]
        link = earlier_break[link] if move == _SKIP else link - move
    return path
