"""Reads and changes single settings of a TOML file, and leaves its comments and layout as they are.

In the keys, a name matches in any letter case, and also picks a table from a list of them by its id.
"""

import numbers
import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from vrguide.authoring.draft.sections import Keys, Section, header, joined, split
from vrguide.authoring.draft.spelling import rewritten
from vrguide.files import decode

_DECIMALS = 4  # a tenth of a millimetre
_EXACT = ("scan", "georeference", "scale")  # degrees, and factors and coordinates in any unit
_WIDEST_LIST = 100  # characters


class SettingError(ValueError):
    """The file is not TOML, or the keys lead nowhere in it."""


def parsed(data: bytes) -> dict[str, Any]:
    """Shared between callers: change nothing in it."""
    return _values(decode(data).removesuffix("\n") + "\n")


def look_up(values: Any, keys: Keys) -> Any:
    """None where there is nothing."""
    _, value, missing = _follow(values, keys)
    return None if missing else value


def plain(value: Any, keys: Keys = ()) -> Any:
    """In the types that TOML has."""
    if isinstance(value, str | bool):
        return value
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value) if any(key in _EXACT for key in keys) else round(float(value), _DECIMALS) + 0.0
    if isinstance(value, Mapping):
        return {key: plain(each, (*keys, key)) for key, each in value.items() if each is not None}
    return [plain(each, keys) for each in value] if isinstance(value, Iterable) else value


def changed(data: bytes, changes: Iterable[tuple[Keys, Any]]) -> bytes:
    """None removes a setting. An index or an id that a list lacks adds to its end."""
    text = original = decode(data).removesuffix("\n") + "\n"
    try:
        for keys, value in changes:
            text = _change(text, keys, value)
    except (TOMLKitError, TypeError) as error:
        raise SettingError(str(error)) from None
    _values(text)
    return data if text == original else rewritten(text, data)


def renamed(data: bytes, keys: Keys, name: str) -> bytes:
    """A table gets another name, and keeps its place among its like."""
    path, _, missing = _follow(parsed(data), keys)
    sections = split(decode(data).removesuffix("\n") + "\n")
    if missing:
        return data
    if not (own := [section for section in sections if section.is_under(path)]):
        siblings = look_up(parsed(data), path[:-1]).items()
        new = {name if key == path[-1] else key: value for key, value in siblings}
        return changed(data, [(path[:-1], None), (path[:-1], new)])
    for section in own:
        section.header = header((*path[:-1], name, *section.path[len(path) :]))
    _values(text := joined(sections))
    return rewritten(text, data)


@lru_cache(maxsize=4)
def _values(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise SettingError(f"this is not valid TOML: {error}") from None


def _follow(value: Any, keys: Keys) -> tuple[Keys, Any, Keys]:
    """As far as the keys lead: that path as the file spells it, what is there, and the keys that remain."""
    path: Keys = ()
    for depth, key in enumerate(keys):
        if isinstance(value, dict) and key == 0:  # one table may stand for a list of one
            continue
        if (spelt := _spelt(value, key)) is None:
            return path, value, keys[depth:]
        path, value = (*path, spelt), value[spelt]
    return path, value, ()


def _spelt(holder: Any, key: str | int) -> str | int | None:
    if isinstance(holder, dict):
        return key if key in holder else next((n for n in holder if _folded(n) == _folded(key)), None)
    if not isinstance(holder, list):
        return None
    if isinstance(key, int):
        return key if 0 <= key < len(holder) else None
    return next((n for n, item in enumerate(holder) if _folded(look_up(item, ("id",))) == _folded(key)), None)


def _folded(name: object) -> str:
    return str(name).strip().casefold()


def _change(text: str, keys: Keys, value: Any) -> str:
    path, old, missing = _follow(_values(text), keys)
    if missing:
        return text if value is None else _add(text, path, old, missing, value)
    if old == value and isinstance(old, bool) == isinstance(value, bool):
        return text
    sections = split(text)
    others = [section for section in sections if not section.is_under(path)]
    has_headers = len(others) < len(sections)
    if (parts := _parts(old, value, has_headers=has_headers)) is not None:
        for key, each in parts:
            text = _change(text, (*path, key), each)
        return text if look_up(_values(text), path) is not None else _change(text, path, value)
    if has_headers and value is not None and isinstance(path[-1], int):
        raise SettingError("only a table can stand in a list of tables")
    if has_headers:
        return _change(joined(others), keys, value) if value is not None else joined(others)
    return _in_body(sections, path, value)


def _parts(old: Any, new: Any, *, has_headers: bool) -> list[tuple[str | int, Any]] | None:
    """The same change, made a part at a time so that comments on the other parts stay."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [*new.items(), *((key, None) for key in old if _spelt(new, key) is None)]
    if isinstance(old, list) and isinstance(new, list) and (_are_tables(new) if has_headers else old and new):
        return [*enumerate(new), *((index, None) for index in reversed(range(len(new), len(old))))]
    return None


def _add(text: str, path: Keys, holder: Any, missing: Keys, value: Any) -> str:
    key = missing[0]
    for inner in reversed(missing[1:]):
        value = [value] if isinstance(inner, int) else {inner: value}
    if isinstance(holder, list):
        if isinstance(key, str) and isinstance(value, dict) and _spelt(value, "id") is None:
            value = {"id": key, **value}
        key = len(holder)
    elif not isinstance(holder, dict) or isinstance(key, int):
        raise SettingError(f'"{key}" cannot be set inside {str(holder)[:60]}')
    sections = split(text)
    inside = [index for index, section in enumerate(sections) if section.is_under(path)]
    has_own = any(section.path == path for section in sections)
    if inside and isinstance(value, dict) and (not has_own or not path):
        new = _sections((*path, key), value)
    elif not path and _are_tables(value):
        new = [section for index, each in enumerate(value) for section in _sections((key, index), each)]
    elif inside and not has_own:
        new = [Section(path, "\n", header(path), _line(str(key), value))]
    else:
        return _in_body(sections, (*path, key), value)
    sections[inside[-1] + 1 : inside[-1] + 1] = new
    return joined(sections)


def _sections(path: Keys, table: dict[str, Any]) -> list[Section]:
    if len(path) == 1 and _are_tables(list(table.values())):
        return [section for name, each in table.items() for section in _sections((*path, name), each)]
    return [Section(path, "\n", header(path), "".join(_line(*setting) for setting in table.items()))]


def _in_body(sections: list[Section], path: Keys, value: Any) -> str:
    """For what has no header of its own."""
    owner = max((each for each in sections if path[: len(each.path)] == each.path), key=lambda s: len(s.path))
    body = tomlkit.parse(owner.body)
    holder: Any = body
    for key in path[len(owner.path) : -1]:
        holder = holder[key]
    if value is None:
        del holder[path[-1]]
    elif path[-1] == len(holder):
        holder.append(tomlkit.value(_written(value)))
    else:
        holder[path[-1]] = tomlkit.value(_written(value))
    owner.body = tomlkit.dumps(body)
    return joined(sections)


def _are_tables(values: Any) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(each, dict) for each in values)


def _line(key: str, value: Any) -> str:
    return f"{tomlkit.key(key).as_string()} = {_written(value)}\n"


def _written(value: Any, *, nested: bool = False) -> str:
    if isinstance(value, dict):
        pairs = (f"{tomlkit.key(k).as_string()} = {_written(each, nested=True)}" for k, each in value.items())
        return f"{{ {', '.join(pairs)} }}" if value else "{}"
    if not isinstance(value, list):
        # TOML 1.0, which the site's reader follows, has no \e.
        written = tomlkit.item(value).as_string()
        return re.sub(r"\\.", lambda escape: escape[0].replace("\\e", "\\u001b"), written)
    items = [_written(each, nested=True) for each in value]
    if nested or len(", ".join(items)) <= _WIDEST_LIST:
        return f"[{', '.join(items)}]"
    return "[\n" + "".join(f"    {item},\n" for item in items) + "]"
