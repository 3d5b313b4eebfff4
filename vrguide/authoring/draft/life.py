"""`life.toml` follows a change of name. Only the place of a word tells whether it is that name."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from vrguide.authoring.draft import settings
from vrguide.authoring.draft.draft import Draft
from vrguide.authoring.draft.sections import Keys
from vrguide.site.life.reader import LIFE_FILE
from vrguide.site.life.trees import ACTIONS, CONDITIONS, folded

Renamer = Callable[[str, str], str]  # from a sort of name, and one as it is written, to what stands there now

_SORTS = {key: sort for _, key, sort in ACTIONS.values() if key} | {
    action: sort for action, (sort, _, _) in ACTIONS.items()
}
_IDS = ("row", "feature", "character", "prop", "wearer", "person", "sensed")
_TARGETS = ("place", "target")  # these may also be a feature's points
_POINT = re.compile(r"(.+)(_[agl]\d+)")
_CONDITION = re.compile(r"(\s*(?:not\s+)?(\w+)\s+)([^\W\d][\w-]*)", re.IGNORECASE)
_MEASURED_FROM = re.compile(r"(\sof\s+)([\w-]+)(?=\s*$)", re.IGNORECASE)
_OCCASION = re.compile(r"(\s*(feature|tour)\w+\s+)(.*\S)", re.IGNORECASE)


def follow(draft: Draft, name: str, new: str) -> None:
    """Call it before the id itself changes."""
    site = draft.site
    audible = name in site.characters or name in site.props  # else a sound of that name is what is heard

    def rename(sort: str, written: str) -> str:
        if folded(written) == name and (sort in (*_IDS, *_TARGETS) or (sort == "heard" and audible)):
            return new
        point = _POINT.fullmatch(folded(written)) if sort in _TARGETS and name in site.features else None
        return new + point[2] if point and point[1] == name else written

    _revise(draft, lambda data: settings.renamed(_renamed(data, rename), ("lives", name), new))


def follow_tour(draft: Draft, name: str, new: str) -> None:
    def rename(sort: str, written: str) -> str:
        return new if (sort, folded(written)) == ("tour", name) else written

    _revise(draft, lambda data: _renamed(data, rename))


def _revise(draft: Draft, change: Callable[[bytes], bytes]) -> None:
    file = draft.in_folder(LIFE_FILE)
    with suppress(settings.SettingError):  # it is not TOML, which the draft's problems say
        if data := draft.read(file):
            draft.write(file, change(data))


def _renamed(data: bytes, rename: Renamer) -> bytes:
    life: dict[str, Any] = {folded(key): value for key, value in settings.parsed(data).items()}
    pools = life.pop("pools", None)
    pools = {folded(name): each for name, each in pools.items()} if isinstance(pools, dict) else {}
    changes: dict[Keys, str] = {}
    for keys, text in _texts(life, ()):
        key = folded(next(key for key in reversed(keys) if isinstance(key, str)))
        if key in ACTIONS and (pool := folded(text)) in pools:
            drawn = _texts(pools[pool], ("pools", pool))
            changes |= {at: new for at, each in drawn if (new := rename(_SORTS[key], each)) != each}
        elif (new := _setting(key, text, rename)) != text:
            changes[keys] = new
    return settings.changed(data, changes.items())


def _setting(key: str, text: str, rename: Renamer) -> str:
    if key in ("when", "while"):
        if (found := _CONDITION.match(text)) and (word := folded(found[2])) in CONDITIONS:
            sort = "heard" if word == "hears" else CONDITIONS[word]
            text = found[1] + rename(sort, found[3]) + text[found.end() :]
        return _MEASURED_FROM.sub(lambda found: found[1] + rename("place", found[2]), text)
    if key == "on" and (found := _OCCASION.match(text)):
        return found[1] + rename(folded(found[2]), found[3]) + text[found.end() :]
    return rename(_SORTS.get(key, ""), text)


def _texts(value: object, keys: Keys) -> Iterator[tuple[Keys, str]]:
    if isinstance(value, str):
        yield keys, value
    elif isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(each, (*keys, key))
