"""Machine code for loops that numpy cannot express."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba

from vrguide.kernel_cache import cache_for

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def compiled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """numba's `njit`, cached on disk, keeping the function's type. Call it once before the first frame."""
    kernel = numba.njit(function)
    kernel._cache = cache_for(function)
    return cast("Callable[Arguments, Result]", kernel)
