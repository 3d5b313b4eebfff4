"""What each sheet shows, as BML."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from xml.sax.saxutils import quoteattr

from vrguide.app.catalogue.scenery import AT_THE_BENCH, STAIRS_END, STAIRS_FOOT, STAIRS_TOP
from vrguide.bml.actions import Locomotion
from vrguide.bml.readers.text import read_bml
from vrguide.bml.reading import Reading
from vrguide.body.head import HEAD_LEXEMES
from vrguide.space import ORIGIN, Point
from vrguide.visit.adapting import actions
from vrguide.visit.venue import Venue

_BLOCK = (
    '<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" xmlns:vgs="urn:vrguide:vgs" id="b" '
    'xmlns:ext="http://www.bml-initiative.org/bml/coreextensions-1.0">{}</bml>'
)
_STANCES = ("CROUCHING", "SITTING", "LYING")


@dataclass(frozen=True, slots=True)
class Entry:
    """One picture is taken at `moment`. Several are spread over `span`: sync points, or seconds."""

    name: str
    reading: Reading
    moment: str | float = "end"
    span: tuple[str | float, str | float] = ("start", "end")
    place: Point | None = None  # where he begins, if he needs the bench or the stairs
    overlook_deg: float = 0.0  # how much higher the camera is when it is ahead of him
    behaviour: str | None = "a"  # whose sync points count; with None, `start` and `end` are of the whole

    @property
    def roams(self) -> bool:
        return any(isinstance(action, Locomotion) for _, action in actions(self.reading))


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    entries: tuple[Entry, ...]
    framing: str
    frames: int = 1
    views: tuple[str, ...] = ("front", "side")


def _block(behaviours: str) -> Reading:
    return read_bml(_BLOCK.format(behaviours))


def _stills(names: Iterable[str], behaviour: str, moment: str) -> tuple[Entry, ...]:
    return tuple(Entry(name, _block(behaviour.format(quoteattr(name))), moment) for name in names)


def _gestures(venue: Venue) -> Sheet:
    names = venue.motion.repertoire.gestures
    return Sheet("gestures", _stills(names, '<gesture id="a" lexeme={}/>', "stroke"), "half")


def _pointing(venue: Venue) -> Sheet:
    targets = {
        "ahead": "0.6 1.5 4",
        "left": "4 1.5 1",
        "right": "-4 1.5 1",
        "up": "-2 4 3",
        "down": "-0.6 0 1.2",
    }
    behaviour = '<pointing id="a" target="{0}"/><gaze id="g" target="{0}" end="a:end"/>'
    entries = (Entry(name, _block(behaviour.format(at)), "stroke") for name, at in targets.items())
    return Sheet("pointing", tuple(entries), "half")


def _head(venue: Venue) -> Sheet:
    return Sheet("head", _stills(HEAD_LEXEMES, '<head id="a" lexeme={} amount="1"/>', "stroke"), "bust")


def _postures(venue: Venue) -> Sheet:
    poses = [name for name in venue.motion.postures.names if not name.endswith("NEUTRAL")]
    held = '<posture id="a" relax="a:ready+1">{}</posture>'
    stances = _stills(_STANCES, held.format("<stance type={}/>"), "relax")
    others = _stills(poses, held.format('<pose part="WHOLEBODY" lexeme={}/>'), "relax")
    others = tuple(replace(each, place=AT_THE_BENCH) if each.name == "CHAIR" else each for each in others)
    return Sheet("postures", stances + others, "body")


def _expressions(venue: Venue) -> Sheet:
    behaviour = '<faceLexeme id="a" lexeme={} amount="1"/>'
    return Sheet("expressions", _stills(venue.motion.faces.lexemes, behaviour, "attackPeak"), "face")


def _units(venue: Venue) -> Sheet:
    behaviour = '<ext:faceFacs id="a" au="{}" amount="1"/>'
    entries = (Entry(f"AU{n}", _block(behaviour.format(n)), "attackPeak") for n in venue.motion.faces.units)
    return Sheet("units", tuple(entries), "face", views=("front",))


def _visemes(venue: Venue) -> Sheet:
    names = dict.fromkeys(viseme.name for viseme in venue.motion.faces.visemes.values())
    lips = '<bml id="b"><lips id="a" viseme={} articulation="1" start="0" end="1"/></bml>'
    return Sheet("visemes", tuple(Entry(n, read_bml(lips.format(quoteattr(n))), 0.5) for n in names), "mouth")


def _go(target: Point, more: str = "") -> Reading:
    return _block('<locomotion id="a" target="{} {} {}" {}/>'.format(*target, more))


def _walking(venue: Venue) -> Sheet:
    walk = _go((0, 0, 6))
    entries = (
        Entry("starting", walk, span=(0.0, 1.4)),
        Entry("stride", walk, span=(2.5, 3.5)),
        Entry("stopping", _go((0, 0, 2)), span=(1.4, "end")),
        Entry("sidestep", _go((1.2, 0, 0), 'manner="STRAFE"')),
    )
    return Sheet("walking", entries, "body", 8)


def _turning(venue: Venue) -> Sheet:
    entries = (
        Entry("quarter", _go(ORIGIN, 'vgs:facing="90"')),
        Entry("half", _go(ORIGIN, 'vgs:facing="180"')),
        Entry("away", _go((-1, 0, -3)), span=(0.0, 2.4)),
    )
    return Sheet("turning", entries, "body", 8)


def _stairs(venue: Venue) -> Sheet:
    entries = (
        Entry("up", _go(STAIRS_TOP), span=(1.9, 3.3), place=STAIRS_FOOT, overlook_deg=32),
        Entry("down", _go(STAIRS_END), span=(2.3, 3.7), place=STAIRS_TOP),
    )
    return Sheet("stairs", entries, "body", 8)


def _running(venue: Venue) -> Sheet:
    entries = (
        Entry("run", _go((0, 0, 16), 'manner="RUN"'), span=(2.5, 3.15)),
        Entry("jump", _go((0, 0, 0.8), 'manner="JUMP"')),
    )
    return Sheet("running", entries, "body", 8)


def _gaze(venue: Venue) -> Sheet:
    def look(name: str, target: str, seconds: float) -> Entry:
        return Entry(name, _block(f'<gaze id="a" target="{target}" end="5"/>'), span=(0.0, seconds))

    entries = (
        look("aside", "2 1.6 2", 0.7),
        look("far", "-3 1.6 0.3", 1.05),
        look("behind", "1.5 1.6 -3", 2.1),
        look("up", "1 4 2", 0.7),
        look("down", "-0.3 0 0.8", 0.7),
    )
    return Sheet("gaze", entries, "bust", 8, ("front",))


SHEETS: dict[str, Callable[[Venue], Sheet]] = {
    "gestures": _gestures,
    "pointing": _pointing,
    "postures": _postures,
    "head": _head,
    "expressions": _expressions,
    "units": _units,
    "visemes": _visemes,
    "gaze": _gaze,
    "walking": _walking,
    "turning": _turning,
    "stairs": _stairs,
    "running": _running,
}
