"""What it costs to read and schedule BML, with the real guide's body and speech."""

import statistics
from collections.abc import Callable, Iterator
from time import thread_time

from lxml import etree

from benchmarks.result import Result
from vrguide.app.console import announce
from vrguide.app.loading import load
from vrguide.bml.block import CORE
from vrguide.bml.feedback import BlockProgress, Warned
from vrguide.bml.readers.text import read_bml
from vrguide.bml.realizer import Realizer
from vrguide.site.site import BUILTIN
from vrguide.site.stage import default_stage
from vrguide.visit.venue import Venue
from vrguide.visit.visit import Visit
from vrguide_devices.speech.service import SpeechService
from vrguide_scenes.bundled import DEFAULT_CHARACTER

_FRAME = 1 / 90
_SAMPLES = 2000
_FEW, _MANY = 1000, 10_000
_APART = 10  # seconds, more than a block lasts
_BEHAVIOURS = """
  <speech id="s"{start}><text>That old anvil over there is <sync id="w"/>older than the town.</text></speech>
  <gaze id="z" target="ego" start="s:start" relax="s:end"/>
  <pointing id="p" target="ego" stroke="s:w"/>
  <head id="h" lexeme="NOD" start="s:end"/>
  <faceLexeme id="f" lexeme="RAISE_BROWS" attackPeak="p:stroke"/>
"""


def _block(number: int, composition: str = "MERGE", start: object = None) -> str:
    behaviours = _BEHAVIOURS.format(start="" if start is None else f' start="{start}"')
    return f'<bml xmlns="{CORE}" id="b{number}" composition="{composition}">{behaviours}</bml>'


_LOADS: dict[str, Callable[[int], str]] = {
    "queued by APPEND": lambda number: _block(number, "APPEND"),
    "all planned at once": lambda number: _block(number, start=1 + number * 8),
    "each tied to the one before": lambda number: _block(
        number, start=f"b{number - 1}:h:end+1" if number else None
    ),
}


def measure() -> Iterator[Result]:
    venue = load(default_stage(BUILTIN + DEFAULT_CHARACTER)).venue
    with SpeechService(announce) as speech:
        yield from _one_block(_realizer(venue, speech))
        for name, write in _LOADS.items():
            few = statistics.median(_cost(_realizer(venue, speech), write, _FEW) for _ in range(3))
            many = _cost(_realizer(venue, speech), write, _MANY)
            yield Result(
                f"BML: cost of a block among {_MANY} over that among {_FEW}, {name}", many / few, 1.5
            )


def _realizer(venue: Venue, speech: SpeechService) -> Realizer:
    """With the line already spoken once: synthesis runs in another process, and is no part of a frame."""
    troupe = Visit(venue, "en", None, 0).troupe
    troupe.realizer.prepare(read_bml(_block(0)))
    speech.request(troupe.repertoire.take_wanted())
    troupe.repertoire.learn(speech.collect(wait=True))
    return troupe.realizer


def _one_block(realizer: Realizer) -> Iterator[Result]:
    ours, bare = [], []
    for number in range(_SAMPLES):
        text = _block(number)
        began = thread_time()
        realizer.send(read_bml(text))
        sent = thread_time()
        etree.fromstring(text)
        bare.append(thread_time() - sent)
        ours.append(sent - began)
        realizer.advance(realizer.now + _APART)
        _check(realizer, 1)
    median, slow = statistics.median(ours), statistics.quantiles(ours, n=100)[-1]
    work = "BML: five behaviours read and scheduled,"
    yield Result(f"{work} median, in 90 Hz frames", median / _FRAME, 0.1)
    yield Result(f"{work} 99th percentile, in 90 Hz frames", slow / _FRAME, 0.2)
    yield Result(f"{work} over lxml parsing alone", median / statistics.median(bare), 50)


def _cost(realizer: Realizer, write: Callable[[int], str], count: int) -> float:
    """Seconds a block, from its text to its last feedback. All are sent before the first has ended."""
    texts = [write(number) for number in range(count)]
    began = thread_time()
    for text in texts:
        realizer.send(read_bml(text))
    realizer.advance(count * _APART)
    seconds = thread_time() - began
    _check(realizer, count)
    return seconds / count


def _check(realizer: Realizer, count: int) -> None:
    feedback = realizer.take_feedback()
    ends = sum(isinstance(report, BlockProgress) and report.point == "end" for report in feedback)
    warning = next((report.message for report in feedback if isinstance(report, Warned)), None)
    if warning or ends != count:
        raise RuntimeError(warning or f"{ends} of {count} blocks ended")
