"""The one typeface, in any script, and how text is broken into lines of it."""

from vrguide.typeface.drawing import sans
from vrguide.typeface.fonts import borrowed, missing
from vrguide.typeface.wrapping import wrap

__all__ = ["borrowed", "missing", "sans", "wrap"]
