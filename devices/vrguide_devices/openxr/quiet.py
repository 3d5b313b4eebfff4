"""The loader and the runtimes write pages about a missing headset, below Python. One line of ours will do."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

VALIDATION_LAYER = "XR_APILAYER_LUNARG_core_validation"


def validation_enabled_outside() -> bool:
    return VALIDATION_LAYER in os.environ.get("XR_ENABLE_API_LAYERS", "")


def validating() -> bool:
    return os.environ.get("VRGUIDE_XR_VALIDATION") == "1" or validation_enabled_outside()


def unless_debugging() -> AbstractContextManager[None]:
    """Silences standard error, unless a developer has asked to hear the layer or the loader."""
    return nullcontext() if validating() or "XR_LOADER_DEBUG" in os.environ else silenced_stderr()


@contextmanager
def silenced_stderr() -> Iterator[None]:
    sys.stderr.flush()
    original = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(original, 2)
        os.close(original)
