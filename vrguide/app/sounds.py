"""A site's sounds, baked or decoded before the visit begins."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from vrguide.cache import Baked
from vrguide.errors import InputError, suggest
from vrguide.files import is_file, site_file
from vrguide.foley.effects import Effect, joined, levelled, trimmed
from vrguide.foley.library import RECIPES, bundled_effect
from vrguide.foley.shaping import RATE
from vrguide.site.problems import Problem, refuse_errors
from vrguide.site.site import BUILTIN, Site
from vrguide.site.sounds import SiteSound
from vrguide.space import Floats

MOST_SECONDS = 1800  # of a site's own sounds together, which is 115 MB
_LOOP_DB, _OTHER_DB = -20.0, -6.0  # against speech, for a site's own files
_RADIUS = 2.0
_SILENT = 1e-4
_SHORTEST_LOOP = 0.5  # seconds


def load_effects(site: Site) -> dict[str, Effect]:
    """By name. One of the site's takes the place of a bundled one of the same name."""
    effects, problems, seconds = {name: bundled_effect(name, site.baked) for name in RECIPES}, [], 0.0
    for name, sound in site.soundings.sounds.items():
        try:
            if any(source.casefold().startswith(BUILTIN) for source in sound.sources):
                effect = _bundled(sound, site.baked)
            else:
                effect = _own(name, sound, site.file.parent, MOST_SECONDS - seconds)
                seconds += sum(len(take.samples) for take in effect.takes) / RATE
            if effect.loops and name in RECIPES and not RECIPES[name].loops:
                raise InputError(sound.place, f'a loop cannot stand in for "{name}"', "Give it another name.")
        except InputError as error:
            problems.append(Problem.of(error))
            continue
        gain = effect.gain * 10 ** (sound.volume_db / 20)
        effects[name] = replace(effect, gain=gain, radius=sound.radius or effect.radius)
    refuse_errors(problems)
    return effects


def _bundled(sound: SiteSound, baked: Baked) -> Effect:
    name = sound.sources[0].casefold().removeprefix(BUILTIN)
    if len(sound.sources) > 1:
        raise InputError(
            sound.place, "a bundled sound has its own takes", "Remove takes, or name only files."
        )
    if name not in RECIPES:
        raise InputError(sound.place, f'there is no bundled sound "{name[:60]}"', suggest(name[:60], RECIPES))
    if sound.loop and not RECIPES[name].loops:
        raise InputError(sound.place, f'"{name}" is no loop', "Write every = [4, 12] in place of loop.")
    if sound.every and RECIPES[name].loops:
        raise InputError(sound.place, f'"{name}" is a loop', "Write loop = true in place of every.")
    return bundled_effect(name, baked)


def _own(name: str, sound: SiteSound, folder: Path, seconds_left: float) -> Effect:
    takes = []
    for source in sound.sources:
        samples = _samples(source, sound, folder)
        if (seconds_left := seconds_left - len(samples) / RATE) < 0:
            cause = f"the site's sounds last over {MOST_SECONDS // 60} minutes together"
            raise InputError(sound.place, cause, "Shorten the loops: a minute of each is enough.")
        takes.append(joined(samples) if sound.loop else trimmed(samples))
    clips, gain = levelled(takes, loops=sound.loop)
    if like := RECIPES.get(name):
        return Effect(clips, gain * 10 ** (like.level_db / 20), like.radius, sound.loop, like.detune)
    return Effect(clips, gain * 10 ** ((_LOOP_DB if sound.loop else _OTHER_DB) / 20), _RADIUS, sound.loop)


def _samples(source: str, sound: SiteSound, folder: Path) -> Floats:
    path = site_file(folder, source, sound.place)
    if not is_file(path):
        bundled = source.casefold() in RECIPES
        remedy = (
            f'Write "{BUILTIN}{source}".' if bundled else "Put it in the site's folder, or correct the name."
        )
        raise InputError(sound.place, f'there is no file "{source[:200]}"', remedy)
    from vrguide_devices.speech.decoding import decoded  # late: FFmpeg is slow to load

    samples = decoded(path)
    sounding = np.flatnonzero(np.abs(samples) > _SILENT)
    if not len(sounding):
        raise InputError(path, "holds only silence", "Record or export it again.")
    if sound.loop and sounding[-1] - sounding[0] < _SHORTEST_LOOP * RATE:
        raise InputError(path, "is too short to loop", "Use a longer recording, or every in place of loop.")
    return samples
