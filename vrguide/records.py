"""Data that is made anew in every frame, thought or block."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

Record = TypeVar("Record")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: type[Record]) -> type[Record]:
    """A dataclass that mypy keeps frozen: one that guards itself takes several times as long to make."""
    return dataclass(slots=True, unsafe_hash=True)(cls)


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def array_record(cls: type[Record]) -> type[Record]:
    """A `record` that holds arrays, and so equals only itself."""
    return dataclass(slots=True, eq=False)(cls)
