"""The sync points of each action, and which of them the other dialects' names stand for."""

from collections.abc import Mapping
from typing import NamedTuple

from vrguide.bml import actions
from vrguide.bml.actions import HELD, PEAKED, PLAIN, STROKED, Action
from vrguide.bml.readers.nodes import key


class Points(NamedTuple):
    own: tuple[str, ...]
    # From every name of BML 1.0 to one of its own. Where several are written for one point, the first counts.
    meanings: Mapping[str, str]
    keys: Mapping[str, str]  # of those names, as attributes
    loose: bool = False  # references to the other names count even in the 1.0 namespace


def _points(own: tuple[str, ...], *, loose: bool = False, **others: str) -> Points:
    aliases = {alias: point for point, names in others.items() for alias in names.split()}
    return _with_keys(own, {point: point for point in own} | aliases, loose=loose)


def _with_keys(own: tuple[str, ...], meanings: Mapping[str, str], *, loose: bool) -> Points:
    return Points(own, meanings, {name: key(name) for name in meanings}, loose)


_STROKED = _points(STROKED, stroke="attackPeak")
_HELD = _points(HELD, ready="attackPeak strokeStart stroke", relax="strokeEnd")
_PEAKED = _points(PEAKED, attackPeak="ready strokeStart stroke", relax="strokeEnd")
_SPOKEN = _points(PLAIN, start="ready strokeStart stroke attackPeak", end="relax strokeEnd")
# OpenBMLParser gives locomotion and some shifts more points than the standard does.
_LASTING = _points(PLAIN, loose=True, start="ready strokeStart", end="relax strokeEnd stroke attackPeak")
_SHIFT = _points(PLAIN, loose=True, end="ready attackPeak stroke strokeStart strokeEnd relax")
_INSTANT = _with_keys(("start",), dict.fromkeys(("stroke", *STROKED, "attackPeak"), "start"), loose=True)

_BY_TYPE: dict[type, Points] = {
    actions.Speech: _SPOKEN,
    actions.Gaze: _HELD,
    actions.Posture: _HELD,
    actions.Face: _PEAKED,
    actions.Gesture: _STROKED,
    actions.Pointing: _STROKED,
    actions.Handling: _STROKED,
    actions.Animation: _STROKED,
    actions.Head: _STROKED,
    actions.HeadDirection: _SHIFT,
    actions.Saccade: _LASTING,
    actions.Locomotion: _LASTING,
    actions.Wait: _LASTING,
}


def points_of(action: Action) -> Points:
    return _SHIFT if getattr(action, "shift", False) else _BY_TYPE.get(type(action), _INSTANT)
