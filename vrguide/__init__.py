"""A museum tour led by a virtual guide, on a BML realizer.

The names below, the command line and the file formats are the public interface. The modules are internal.
"""

from typing import TYPE_CHECKING

__version__ = "0.1.0"
__all__ = ["CharacterPose", "Feedback", "InputError", "PropPose", "Stage", "__version__"]

if TYPE_CHECKING:
    from vrguide.api import CharacterPose, Feedback, PropPose, Stage
    from vrguide.errors import InputError
else:

    def __getattr__(name: str) -> object:
        """The API is imported at its first use, so that importing the package is instant."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from vrguide import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return __all__
