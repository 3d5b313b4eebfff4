"""Reads and changes single settings of a TOML file, and leaves its comments and layout as they are."""

import numbers
import tomllib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import tomlkit
from tomlkit.items import AoT, Array, InlineTable

from vrguide.authoring.draft.spelling import rewritten
from vrguide.files import decode

Keys = tuple[str | int, ...]  # a name also picks a table from a list of them, by its id

_DECIMALS = 3  # a millimetre
_EXACT = ("scan", "georeference", "placed_from")  # degrees, and coordinates in any unit
_MOST_INLINE = 100  # characters


class SettingError(ValueError):
    """The file is not TOML, or the keys lead nowhere in it."""


@lru_cache(maxsize=4)
def parsed(data: bytes) -> dict[str, Any]:
    """Shared between callers: change nothing in it."""
    try:
        return tomllib.loads(decode(data))
    except (ValueError, RecursionError) as error:
        raise SettingError(f"this is not valid TOML: {error}") from None


def look_up(values: Any, keys: Keys) -> Any:
    """None where there is nothing."""
    for key in keys:
        values, spelt = _find(values, key)
        if spelt is None:
            return None
        values = values[spelt]
    return values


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
    values = parsed(data)
    changes = list(changes)
    if all(_same(look_up(values, keys), value) for keys, value in changes):
        return data
    try:
        document = tomlkit.parse(decode(data).rstrip("\n") + "\n")
        for keys, value in changes:
            _change(document, keys, value)
        result = rewritten(tomlkit.dumps(document), data)
    except (tomlkit.exceptions.TOMLKitError, ValueError, TypeError) as error:
        raise SettingError(str(error)) from None
    parsed(result)
    return result


def _same(old: Any, new: Any) -> bool:
    return bool(old == new) and isinstance(old, bool) == isinstance(new, bool)


def _find(holder: Any, key: str | int) -> tuple[Any, str | int | None]:
    """The key as the file spells it. One table or point that stands without brackets counts as a list."""
    if isinstance(holder, dict) and isinstance(key, str):
        names = (name for name in holder if _folded(name) == _folded(key))
        return holder, key if key in holder else next(names, None)
    if isinstance(holder, dict):
        holder = [holder]
    if not isinstance(holder, list):
        return holder, None
    if isinstance(key, int):
        return holder, key if 0 <= key < len(holder) else None
    ids = (_folded(look_up(item, ("id",))) for item in holder)
    return holder, next((index for index, name in enumerate(ids) if name == _folded(key)), None)


def _folded(name: object) -> str:
    return str(name).strip().casefold()


def _change(holder: Any, keys: Keys, value: Any) -> None:
    key, below = keys[0], keys[1:]
    holder, spelt = _find(holder, key)
    if spelt is None:
        if value is not None:
            _add(holder, keys, value)
    elif below:
        _change(holder[spelt], below, value)
        if value is None and isinstance(holder[spelt], AoT) and not holder[spelt]:
            del holder[spelt]
    elif value is None:
        del holder[spelt]
    else:
        _update(holder, spelt, value)


def _add(holder: Any, keys: Keys, value: Any) -> None:
    for key in reversed(keys[1:]):
        value = [value] if isinstance(key, int) else {key: value}
    if isinstance(holder, dict):
        top = isinstance(holder, tomlkit.TOMLDocument)
        holder[keys[0]] = _item(value, inline=isinstance(holder, InlineTable), top=top)
    elif isinstance(holder, AoT | Array):
        if isinstance(keys[0], str) and isinstance(value, dict) and look_up(value, ("id",)) is None:
            value = {"id": keys[0], **value}
        item = _item(value, inline=isinstance(holder, Array), top=False)
        if isinstance(holder, AoT):
            item.add(tomlkit.nl())
        holder.append(item)
    else:
        raise SettingError(f'"{keys[0]}" cannot be set inside {holder!r}')


def _update(holder: Any, key: str | int, value: Any) -> None:
    """Only the parts that differ, so that comments on the others stay."""
    old = holder[key]
    if isinstance(old, dict) and isinstance(value, dict):
        kept = {_folded(name) for name in value}
        for name in [name for name in old if _folded(name) not in kept]:
            del old[name]
        for name, each in value.items():
            _change(old, (name,), each)
    elif (
        isinstance(old, list)
        and isinstance(value, list)
        and value
        and (not isinstance(old, AoT) or all(isinstance(each, dict) for each in value))
    ):
        while len(old) > len(value):
            del old[len(old) - 1]
        for index, each in enumerate(value):
            _change(old, (index,), each)
    elif not _same(old, value):
        holder[key] = _item(value, inline=True, top=False)


def _item(value: Any, *, inline: bool, top: bool) -> Any:
    if isinstance(value, dict):
        if inline:
            written = (f"{tomlkit.key(k).as_string()} = {_written(each)}" for k, each in value.items())
            return tomlkit.value(f"{{ {', '.join(written)} }}" if value else "{}")
        only_tables = bool(value) and all(isinstance(each, dict) for each in value.values())
        table = tomlkit.table(is_super_table=only_tables)
        for name, each in value.items():
            table[name] = _item(each, inline=not only_tables, top=False)
        return table
    if not isinstance(value, list):
        return tomlkit.item(value)
    if top and value and all(isinstance(each, dict) for each in value):
        return AoT([_item(each, inline=False, top=False) for each in value])
    array = tomlkit.array(f"[{', '.join(map(_written, value))}]")
    return array.multiline(multiline=len(array.as_string()) > _MOST_INLINE)


def _written(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    return str(_item(value, inline=True, top=False).as_string())
