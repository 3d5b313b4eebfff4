"""Arrays and frozen data that are slow to work out, kept in the cache for the next start to read."""

import hashlib
import io
import os
import pickle
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import is_dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any, TypeVar, cast
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from vrguide import cache
from vrguide.errors import InputError

Made = TypeVar("Made")

_FORMAT = "prepared 1"
_PLAIN, _SEQUENCES = (type(None), str, int, float), (tuple, list)
_LABELS = WeakKeyDictionary[object, str]()
_PACKAGES = Path(__file__).parent.parent


class Prepared:
    """One kind of result. `code` names the modules and packages that make it: editing one makes it afresh.

    A result may hold arrays, plain values and the records of that code. Nothing else is ever read back.
    """

    def __init__(self, kind: str, *code: str) -> None:
        self._kind, self._code = kind, code
        self._sizes: dict[str, int] = {}  # of the entries that this process has used

    def get(self, make: Callable[..., Made], *inputs: object) -> Made:
        """`make(*inputs)`, which must depend on nothing else."""
        return self.named(fingerprint(inputs), lambda: make(*inputs))

    def named(self, name: str, make: Callable[[], Made]) -> Made:
        """`name` must change whenever the result would."""
        key = self.key(name)
        with cache.opened(self._kind, key) as file, suppress(pickle.UnpicklingError, EOFError, OSError):
            if file:
                self._sizes[key] = os.fstat(file.fileno()).st_size
                return cast("Made", _Reader(file, self._code).load())
        made, packed = make(), io.BytesIO()
        _Writer(packed, pickle.HIGHEST_PROTOCOL).dump(made)
        # A site with more than fits keeps its first part, where otherwise each entry would oust the next.
        if packed.tell() + sum(self._sizes.values()) <= cache.MOST_BYTES:
            self._sizes[key] = packed.tell()
            with suppress(InputError):  # with no room, the next start is only slower
                cache.store(self._kind, key, packed.getvalue())
        return made

    def key(self, name: str) -> str:
        return cache.content_key(_FORMAT, self._edition, name)

    @cached_property
    def _edition(self) -> str:
        paths = [_PACKAGES.joinpath(*name.split(".")) for name in self._code]
        files = (file for path in paths for file in sorted(path.glob("*.py")) or [path.with_suffix(".py")])
        return cache.content_key(*(file.read_bytes() for file in files))


def label(parts: Iterable[object], origin: str) -> None:
    """Spares `fingerprint` reading these unchanging parts, which `origin` alone has decided."""
    _LABELS.update((part, f"{origin} {number}") for number, part in enumerate(parts))


def fingerprint(value: object) -> str:
    """The same for the same content, in any process."""
    digest = hashlib.sha256()
    known: dict[int, int] = {}  # materials and images are shared by thousands of parts

    def take(each: Any) -> None:
        if isinstance(each, _PLAIN):
            digest.update(f"{each!r},".encode(errors="replace"))
        elif isinstance(each, np.ndarray):
            digest.update(f"{each.dtype.str}{each.shape}".encode())
            digest.update(np.ascontiguousarray(each))  # type: ignore[arg-type]
        elif isinstance(each, _SEQUENCES):
            digest.update(b"(")
            for part in each:
                take(part)
            digest.update(b")")
        elif id(each) in known:
            digest.update(b"=%d," % known[id(each)])
        elif type(each).__weakrefoffset__ and each in _LABELS:
            take(_LABELS[each])
        else:
            known[id(each)] = len(known)
            if isinstance(each, bytes):
                digest.update(b"%d:" % len(each))
                digest.update(each)
            else:
                take(each.item() if isinstance(each, np.generic) else _fields(each))

    take(value)
    return digest.hexdigest()[:32]


def _fields(record: Any) -> tuple[object, ...]:
    return tuple([getattr(record, name) for name in record.__dataclass_fields__])


def _is_named_tuple(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, tuple) and hasattr(kind, "_fields")


def _array(data: bytes, layout: str, shape: tuple[int, ...]) -> NDArray[Any]:
    if np.dtype(layout).hasobject:
        raise pickle.UnpicklingError("an array must hold numbers")
    return np.ndarray(shape, layout, data)


class _Writer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            data = pickle.PickleBuffer(np.ascontiguousarray(value).reshape(-1))  # type: ignore[arg-type]
            return _array, (data, sys.intern(value.dtype.str), value.shape)
        if isinstance(value, np.generic):
            raise TypeError(f"make {value!r} a plain number: it could not be read back")
        if is_dataclass(value) and not isinstance(value, type):
            return type(value), _fields(value)
        return NotImplemented


class _Reader(pickle.Unpickler):
    """It can make arrays and our own records, and can call nothing else."""

    def __init__(self, file: IO[bytes], code: tuple[str, ...]) -> None:
        super().__init__(file)
        self._code = code

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, _array.__name__):
            return _array
        ours = module in self._code or module.rpartition(".")[0] in self._code
        found = getattr(sys.modules.get(module), name, None) if ours else None
        if not (is_dataclass(found) or _is_named_tuple(found)):
            raise pickle.UnpicklingError(f"{module}.{name} is not plain data")
        return found
