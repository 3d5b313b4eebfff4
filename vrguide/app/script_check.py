"""What is wrong with a site's scripts. Each is played in each language, with silence for its speech."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from vrguide.app.scripts import spoken_rows
from vrguide.app.stories import is_story, staged
from vrguide.bml.actions import Gesture
from vrguide.bml.feedback import Warned
from vrguide.bml.timing import Failure, Refusal
from vrguide.frame import FrameInput
from vrguide.site.problems import Problem
from vrguide.site.site import GUIDE, Feature, Placement, Site
from vrguide.site.texts import malformed_links
from vrguide.space import yaw_towards
from vrguide.utterance import Line, Span, Utterance
from vrguide.visit.venue import Venue
from vrguide.visit.visit import Event, Visit

LONGEST_SCRIPT = 1200.0  # seconds
_STEP = 0.25
_SECONDS_A_LETTER = 0.06  # at about 170 words a minute
_SAMPLE_RATE = 1000
_PLACED = re.compile(r"(.+? line \d+)[^:]*: (.*)", re.DOTALL)
_HARMLESS = (Failure.CUSTOM_ATTRIBUTE_NOT_SUPPORTED, Failure.CUSTOM_BEHAVIOR_NOT_SUPPORTED)


class _Notes:
    def __init__(self) -> None:
        self.warnings: list[Warned] = []

    def event(self, event: Event) -> None:
        if isinstance(event, Warned):
            self.warnings.append(event)

    def tick(self, visit: Visit) -> None:
        """Only warnings are noted."""


def script_problems(venue: Venue) -> Iterator[Problem]:
    site = venue.site
    yield from _unknown_work(venue)
    for name, script in venue.scripts.items():
        yield from _row_problems(site, spoken_rows(script))
        if (file := site.features[name].script) and is_story(file):
            yield from staged(file, site).problems
        found = defaultdict(list)
        for language in site.languages:
            for problem in dict.fromkeys(_read_through(venue, site.features[name], language)):
                found[problem].append(language)
        for problem, languages in found.items():
            only = "" if len(languages) == len(site.languages) else f", in {', '.join(languages)}"
            yield replace(problem, where=problem.where + only)


def as_problem(warning: Warned, otherwise_at: str) -> Problem:
    """With the file and line that its message begins with."""
    placed = _PLACED.fullmatch(warning.message)
    where, message = placed.groups() if placed else (otherwise_at, warning.message)
    cause, _, remedy = message.partition(". ")
    return Problem(where, cause, remedy, "warning" if warning.type in _HARMLESS else "error")


def _read_through(venue: Venue, feature: Feature, language: str) -> Iterator[Problem]:
    notes = _Notes()
    visit = Visit(replace(venue, site=gathered_at(feature, venue.site)), language, None, 0, [notes])
    visit.send(venue.scripts[feature.id])
    wanted: tuple[Line, ...] = ()
    while not visit.idle and visit.time < LONGEST_SCRIPT:
        frame = FrameInput(visit.time + _STEP, None, utterances=tuple(map(mimed, wanted)))
        wanted = visit.advance(frame, posed=False).wanted
    yield from (as_problem(warning, str(feature.script)) for warning in notes.warnings)
    if not visit.idle:
        cause = f"the script has not ended after {LONGEST_SCRIPT / 60:g} minutes"
        yield Problem(str(feature.script), cause, "Shorten it. Times are seconds.")


def gathered_at(feature: Feature, site: Site) -> Site:
    listener, speaker = feature.activations[0].position, feature.guide_points[0]
    guide = replace(site.characters[GUIDE], placement=Placement(speaker, yaw_towards(speaker, listener)))
    visitor = Placement(listener, yaw_towards(listener, feature.locations[0]))
    return replace(site, visitor=visitor, characters={**site.characters, GUIDE: guide})


def mimed(line: Line) -> Utterance:
    words, pauses, time = [], dict(line.pauses), 0.0
    for count, word in enumerate(line.text.split()):
        start = time + pauses.get(count, 0.0)
        time = start + (len(word) + 1) * _SECONDS_A_LETTER / line.rate
        words.append(Span(word, start, time))
    return Utterance(line, tuple(words), (), np.zeros(round(time * _SAMPLE_RATE) + 1, np.int16), _SAMPLE_RATE)


def _row_problems(site: Site, rows: list[str]) -> Iterator[Problem]:
    for (row, language), text in site.texts.items():
        if row in rows:
            yield from malformed_links(text)
            if not text.body and language != site.languages[0]:
                cause = f'there is no {language} text for "{row}", so it is spoken in {site.languages[0]}'
                yield Problem(text.place, cause, "Add it.", "warning")


def _unknown_work(venue: Venue) -> Iterator[Problem]:
    site = venue.site
    named = [
        (f"{site.file}, characters.{name}.work", c.work) for name, c in site.characters.items() if c.work
    ]
    named += [(node.place, value.upper()) for node in site.life.actions("gesture") for value in node.values]
    if not named:
        return
    troupe = Visit(venue, site.languages[0], None, 0).troupe
    for place, gesture in named:
        if isinstance(refusal := troupe.plan(GUIDE, Gesture(gesture)), Refusal):
            cause, _, remedy = refusal.message.partition(". ")
            yield Problem(place, cause, remedy)
