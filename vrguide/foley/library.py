"""The sounds that come with vrguide. Each is baked at its first use, and then kept in the cache."""

import functools
import io
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vrguide.cache import UNBAKED, Baked, cached, content_key
from vrguide.foley import beds, blows, calls, steps
from vrguide.foley.effects import Effect, levelled, trimmed
from vrguide.foley.shaping import RATE, Random
from vrguide.frame import Clip
from vrguide.space import Floats

_FORMAT = "takes 1"


class Recipe(NamedTuple):
    make: Callable[[Random, int], Floats]
    takes: int
    level_db: float  # against a voice at 1 m
    radius: float = 1.0
    detune: float = 0.05
    loops: bool = False


RECIPES = {
    "wind": Recipe(beds.wind, 2, -22, loops=True),
    "rain": Recipe(beds.rain, 1, -20, loops=True),
    "fire": Recipe(beds.fire, 1, -14, 1.5, loops=True),
    "forge": Recipe(beds.forge, 1, -13, 2, loops=True),
    "water": Recipe(beds.water, 1, -16, 2, loops=True),
    "birds": Recipe(calls.birds, 12, -14, 8, 0.03),
    "crow": Recipe(calls.crow, 3, -10, 8),
    "drip": Recipe(blows.drip, 6, -21, 1.5, 0.1),
    "step_earth": Recipe(steps.earth, 8, -18, 1.5, 0.08),
    "step_grass": Recipe(steps.grass, 8, -21, 1.5, 0.08),
    "step_gravel": Recipe(steps.gravel, 8, -16, 1.5, 0.08),
    "step_stone": Recipe(steps.stone, 8, -18, 1.5, 0.08),
    "step_wood": Recipe(steps.wood, 8, -14, 1.5, 0.08),
    "hammer": Recipe(blows.hammer, 6, -2, 2, 0.002),  # an anvil keeps its note
    "clap": Recipe(blows.clap, 6, -8, 1.5),
    "rap": Recipe(blows.rap, 4, -5, 1.5),
    "knock": Recipe(blows.knock, 3, -2, 2),
    "door": Recipe(calls.door, 3, -6, 2),
    "slam": Recipe(blows.slam, 3, 1, 3),
    "thud": Recipe(blows.thud, 4, 0, 2),
    "splash": Recipe(blows.splash, 3, -1, 3),
    "crash": Recipe(blows.crash, 2, 2, 6),
    "chop": Recipe(blows.chop, 4, -5, 3),
    "chisel": Recipe(blows.chisel, 4, -10, 2, 0.02),
    "clash": Recipe(blows.clash, 6, -2, 3),
    "swish": Recipe(calls.swish, 4, -9, 1.5, 0.1),
    "arrow": Recipe(blows.arrow, 3, -5, 2),
    "drum": Recipe(blows.drum, 3, 0, 6, 0.005),
    "horn": Recipe(calls.horn, 2, 0, 15, 0.005),
    "bell": Recipe(blows.bell, 2, -1, 15, 0.0),
}


@functools.lru_cache(2 * len(RECIPES))
def bundled_effect(name: str, baked: Baked = UNBAKED) -> Effect:
    def make() -> bytes:
        return cached("sounds", content_key(name, _code()), lambda: _baked(name))

    recipe = RECIPES[name]
    with np.load(io.BytesIO(baked.get("sounds", f"{_FORMAT} {RATE} {name}", make))) as stored:
        takes = tuple(Clip(stored[take], RATE) for take in stored.files if take != "gain")
        gain = float(stored["gain"]) * 10 ** (recipe.level_db / 20)
    return Effect(takes, gain, recipe.radius, recipe.loops, recipe.detune)


def _baked(name: str) -> bytes:
    recipe, random = RECIPES[name], np.random.default_rng(zlib.crc32(name.encode()))
    takes = [recipe.make(random, take) for take in range(recipe.takes)]
    clips, gain = levelled(takes if recipe.loops else list(map(trimmed, takes)), loops=recipe.loops)
    np.savez(file := io.BytesIO(), *(clip.samples for clip in clips), gain=gain)
    return file.getvalue()


@functools.cache
def _code() -> str:
    return content_key(*(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py"))))
