"""numba's cache of machine code, made to survive a power cut, a full disk and a second process.

As it comes, each of those can stop every later start, or run damaged or outdated code.
"""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile, NullCache
from numba.core.runtime import rtsys

_SEAL_BYTES = 4


def cache_for(function: Callable[..., object]) -> object:
    try:
        return _Cache(function)
    except RuntimeError:  # no folder can be written, so it is compiled at each start
        return NullCache()


class _Files(IndexDataCacheFile):  # type: ignore[misc]
    def save(self, key: tuple[object, ...], data: object) -> None:
        """The code goes before the index that names it, under a name that no other signature will take."""
        name = self._data_name(zlib.crc32(repr(key[:2]).encode()))
        self._save_data(name, data)
        self._save_index(self._load_index() | {key: name})

    def _load_index(self) -> Any:
        try:
            return dict(super()._load_index())
        except Exception:  # a damaged pickle may raise anything
            return {}

    def _load_data(self, name: str) -> object:
        stored = Path(self._data_path(name)).read_bytes()
        data = stored[:-_SEAL_BYTES]
        return pickle.loads(data) if data and stored[-_SEAL_BYTES:] == _seal(data) else None

    def _dump(self, obj: object) -> bytes:
        data: bytes = super()._dump(obj)
        return data + _seal(data)


class _Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., object]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _Files(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, sig: object, target_context: Any) -> object:
        """numba would first import all that it can compile, which takes half a second."""
        rtsys.initialize(target_context)
        with suppress(OSError):
            if found := self._load_overload(sig, target_context):
                return found
        target_context.refresh()  # the compiler counts on it: heapq is otherwise unknown to its first kernel
        return None

    def save_overload(self, sig: object, data: object) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


def _seal(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(_SEAL_BYTES, "little")
