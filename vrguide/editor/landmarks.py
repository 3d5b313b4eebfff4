"""Where things are on the screen, for programs that drive the editor with a real mouse.

If `VRGUIDE_EDITOR_REPORT` names a file, it is replaced after each frame with their places and the state.
"""

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path

from imgui_bundle import imgui

_FILE = os.environ.get("VRGUIDE_EDITOR_REPORT")
_places: dict[str, tuple[int, int]] = {}


def mark(name: str, place: tuple[float, float] | None = None) -> None:
    """Notes that place, or else the middle of the last item."""
    if _FILE:
        low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        x, y = place or ((low.x + high.x) / 2, (low.y + high.y) / 2)
        _places[name] = round(x), round(y)


def publish(state: Callable[[], Mapping[str, object]]) -> None:
    if _FILE:
        fresh = Path(_FILE + ".new")
        fresh.write_text(json.dumps({"version": 1, **state(), "places": _places}), encoding="utf-8")
        fresh.replace(_FILE)
        _places.clear()
