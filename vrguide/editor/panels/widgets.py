"""What several panels draw alike."""

import textwrap
from collections.abc import Callable, Iterable, Sequence

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from vrguide.editor import style
from vrguide.editor.desk.templates import Template
from vrguide.editor.desk.typist import Typist
from vrguide.editor.style import Colour, em, rgb
from vrguide.site.problems import Problem

WELL = rgb(0x171A20)  # behind code, logs and the timeline
_ACTORS = tuple(map(rgb, (0xE3B35C, 0x6FB7E8, 0x7FD0A8, 0xD99BD0, 0xEE9A76, 0xA9A4F0)))
_LONGEST_COMPLAINT = 100  # characters
_MOST_IN_A_TIP = 5


def actor_colour(actor: str, cast: Iterable[str]) -> Colour:
    names = sorted(cast, key=lambda name: name != "guide")
    return _ACTORS[
        (names.index(actor) if actor in names else len(names) + sum(actor.encode())) % len(_ACTORS)
    ]


def coloured(text: str, colour: Colour) -> None:
    imgui.push_style_color(imgui.Col_.text, colour)
    imgui.text_unformatted(text)
    imgui.pop_style_color()


def caption(text: str) -> None:
    """Before a widget on the same line."""
    imgui.align_text_to_frame_padding()
    coloured(text, style.DIM)
    imgui.same_line()


def align_right(width: float) -> None:
    imgui.same_line()
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(imgui.get_content_region_avail().x - width, 0))


def button(label: str, tip: str = "", *, enabled: bool = True) -> bool:
    imgui.begin_disabled(not enabled)
    pressed = imgui.button(label)
    imgui.end_disabled()
    style.tip(tip)
    return pressed


def menu_button(label: str, tip: str = "", *, enabled: bool = True) -> bool:
    """True while its menu is open, which `imgui.end_popup` then ends."""
    if button(label, tip, enabled=enabled):
        imgui.open_popup(label)
    return imgui.begin_popup(label)


def choice(
    label: str, shown: str, options: Iterable[str], width: float, name: Callable[[str], str] = str
) -> str | None:
    """The option that has just been picked."""
    picked = None
    imgui.set_next_item_width(width)
    if imgui.begin_combo(label, name(shown), imgui.ComboFlags_.height_large):
        for option in options:
            if imgui.selectable(f"{name(option)}##{option}", option == shown)[0]:
                picked = option
            if option == shown:
                imgui.set_item_default_focus()
        imgui.end_combo()
    return picked


def template_items(offered: Sequence[Template]) -> Template | None:
    """Inside a menu."""
    picked = None
    for group in dict.fromkeys(template.group for template in offered):
        if imgui.begin_menu(group):
            for template in (each for each in offered if each.group == group):
                if imgui.menu_item_simple(template.name):
                    picked = template
                style.tip(template.xml)
            imgui.end_menu()
    return picked


def problem_icon(problem: Problem) -> tuple[str, Colour]:
    if problem.severity == "error":
        return icons.ICON_FA_CIRCLE_XMARK, style.BAD
    return icons.ICON_FA_TRIANGLE_EXCLAMATION, style.WARN


def problem_line(problem: Problem) -> None:
    """On one line, with the whole of it in a tip."""
    icon, colour = problem_icon(problem)
    coloured(f"{icon} {problem.message}", colour)
    style.tip(problem.message)


def complain(problems: Sequence[Problem]) -> None:
    """Of the first, under a field that has left `room_to_complain`."""
    if problems:
        style.hint(_complaint(problems[0]), problem_icon(problems[0])[1])
        style.tip("\n\n".join(problem.message for problem in problems[:_MOST_IN_A_TIP]))


def room_to_complain(problems: Sequence[Problem]) -> float:
    if not problems:
        return 1.0
    size = imgui.calc_text_size(_complaint(problems[0]), wrap_width=imgui.get_content_region_avail().x)
    return size.y + imgui.get_style().item_spacing.y


def _complaint(problem: Problem) -> str:
    words = textwrap.shorten(problem.message, _LONGEST_COMPLAINT, placeholder="…")
    return f"{problem_icon(problem)[0]} {words[:1].upper()}{words[1:]}"


def typed(
    typist: Typist, field: str, label: str, result: tuple[bool, str], write: Callable[[str], object]
) -> None:
    """Takes what the last text field gave."""
    if result[0]:
        typist.type(field, label, result[1], write, imgui.get_time())
    if imgui.is_item_deactivated():
        typist.leave()


def notice(text: str) -> None:
    """In place of a panel's content."""
    imgui.dummy((0, em(0.5)))
    style.hint(text)
