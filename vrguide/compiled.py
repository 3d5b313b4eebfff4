"""Machine code for loops that numpy cannot express."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba
from numba.extending import register_jitable

from vrguide.kernel_cache import cache_for

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def compiled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """numba's `njit`, cached on disk, keeping the function's type. Call it once before the first frame."""
    kernel = numba.njit(function, no_cfunc_wrapper=True)  # nothing calls one from C
    kernel._cache = cache_for(function)
    return cast("Callable[Arguments, Result]", kernel)


def portable(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """It stays plain Python, and `compiled` functions may call it too."""
    register_jitable(function)
    return function


def settle(*kernels: object) -> None:
    """After their first call: whole numbers are converted for them, instead of having them compiled again."""
    for kernel in kernels:
        cast("numba.core.dispatcher.Dispatcher", kernel).disable_compile()
