"""The sheet of mouse moves and keys."""

from imgui_bundle import imgui

from vrguide.editor.style import ACCENT, em, heading

SECTIONS = {
    "Moving about": (
        ("Drag", "Circle round the spot under the mouse"),
        ("Right-drag", "Look round"),
        ("Shift+drag, middle-drag", "Slide"),
        ("Wheel, double-click", "Go towards the spot under the mouse"),
        ("W A S D, arrows", "Fly; Q and E go down and up, and Shift is faster"),
        ("F, Home, O", "Go to the selection, the visitor's start, or over the whole site"),
    ),
    "Changing things": (
        ("Click", "Select a point, a person or an object, and place the yellow cursor"),
        ("Right-click", "Add something there"),
        ("Drag a point", "Move it over any surface; Esc puts it back"),
        ("Drag a diamond", "Resize the green or the red cylinder"),
        ("Drag an arrow or the ring", "Move along one line, or turn; Ctrl goes in steps"),
        ("Ctrl+N, Ctrl+D, Delete", "New feature at the cursor; duplicate; remove"),
        ("Ctrl+Z, Ctrl+Y, Ctrl+S", "Undo; redo; save"),
    ),
    "Trying it": (
        ("G, R, P", "Show the walkable ground, the route, or a person for scale"),
        ("F5, Esc", "Run from the selected feature; stop"),
    ),
}


def show_help() -> bool:
    """Gives whether it is still open."""
    imgui.set_next_window_pos(imgui.get_main_viewport().get_center(), imgui.Cond_.appearing, (0.5, 0.5))
    _, still_open = imgui.begin(
        "Mouse and keys", True, imgui.WindowFlags_.always_auto_resize | imgui.WindowFlags_.no_collapse
    )
    for title, rows in SECTIONS.items():
        heading(title)
        for keys, meaning in rows:
            imgui.text_colored(ACCENT, keys)
            imgui.same_line(em(12.5))
            imgui.text(meaning)
    imgui.end()
    return bool(still_open)
