"""Language codes."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import TypeVar

Value = TypeVar("Value")

_SAME = {"no": "nb", "nob": "nb", "nor": "nb", "eng": "en"}


@lru_cache(maxsize=64)
def base_language(language: str) -> str:
    """`en` for `en-GB`, `en_US` or `EN`, and `nb` for `no`."""
    base = re.split("[-_]", language.strip().lower())[0]
    return _SAME.get(base, base)


def in_language(table: Mapping[str, Value], language: str) -> Value | None:
    """The language's own entry, else that of the language in general, else that of another dialect."""
    base = base_language(language)
    kin = (code for code in table if base_language(code) == base)
    codes = (language.strip().lower().replace("_", "-"), base, *kin)
    return next((table[code] for code in codes if code in table), None)
