"""The editor's look: colours, fonts and the few widgets that every panel shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources
from typing import TypeAlias

from imgui_bundle import imgui

from vrguide.typeface.fonts import bundled

Colour: TypeAlias = tuple[float, float, float, float]


def rgb(code: int, alpha: float = 1.0) -> Colour:
    return (code >> 16) / 255, (code >> 8 & 255) / 255, (code & 255) / 255, alpha


ACCENT, GOOD, WARN, BAD = rgb(0xE3B35C), rgb(0x6FCF8B), rgb(0xF2C14E), rgb(0xFF7B6E)
TEXT, DIM, INK = rgb(0xE8EAED), rgb(0x9AA3AF), rgb(0x14171C)
_PANEL, _FIELD, _HOVER, _PRESSED, _LINE = map(rgb, (0x1E2229, 0x2B313B, 0x39414E, 0x465061, 0x323945))
_CHOSEN, _CLEAR = rgb(0xE3B35C, 0.26), rgb(0, 0)
FONT_SIZE = 15.0

_COLOURS = {
    TEXT: "text",
    DIM: "text_disabled",
    _PANEL: "window_bg tab tab_dimmed",
    INK: "menu_bar_bg title_bg title_bg_collapsed",
    rgb(0x252A33): "popup_bg table_header_bg",
    _FIELD: "frame_bg button title_bg_active tab_selected tab_dimmed_selected",
    _HOVER: "frame_bg_hovered button_hovered header_hovered tab_hovered scrollbar_grab",
    _PRESSED: "frame_bg_active button_active header_active scrollbar_grab_hovered scrollbar_grab_active",
    _LINE: "border separator table_border_light table_border_strong",
    _CHOSEN: "header text_selected_bg",
    ACCENT: "check_mark tab_selected_overline nav_cursor text_link separator_hovered separator_active",
    rgb(0xE3B35C, 0.5): "slider_grab slider_grab_active",
    _CLEAR: "child_bg scrollbar_bg resize_grip",
    rgb(0, 0.55): "modal_window_dim_bg",
}
_MONO, _BOLD = 1, 2  # places in the atlas


def install(scale: float) -> None:
    """Styles the current context. `scale` is the screen's, where a window is measured in pixels."""
    style = imgui.get_style()
    for colour, names in _COLOURS.items():
        for name in names.split():
            style.set_color_(getattr(imgui.Col_, name), imgui.ImVec4(*colour))
    style.window_padding, style.frame_padding = imgui.ImVec2(10, 8), imgui.ImVec2(8, 4)
    style.item_spacing, style.item_inner_spacing = imgui.ImVec2(7, 5), imgui.ImVec2(5, 4)
    style.frame_rounding = style.grab_rounding = style.tab_rounding = style.popup_rounding = 4
    style.window_rounding, style.scrollbar_size, style.indent_spacing = 6, 11, 16
    style.separator_text_border_size, style.separator_text_padding = 1, imgui.ImVec2(0, 4)
    style.scale_all_sizes(scale)
    style.font_scale_dpi = scale
    _add_fonts()


def _add_fonts() -> None:
    """Each falls back on the icons and on the fonts that visitors see."""
    atlas, folder = imgui.get_io().fonts, resources.files("imgui_bundle") / "assets" / "fonts"
    for name in ("Roboto/Roboto-Regular.ttf", "Inconsolata-Medium.ttf", "Roboto/Roboto-Bold.ttf"):
        atlas.add_font_from_file_ttf(str(folder / name), FONT_SIZE)
        fallbacks = [(str(folder / "Font_Awesome_6_Free-Solid-900.otf"), FONT_SIZE - 2)]
        fallbacks += [(str(file), FONT_SIZE + 2) for file in bundled() if "Bold" not in name]
        for file, size in fallbacks:
            merged = imgui.ImFontConfig()
            merged.merge_mode = True
            atlas.add_font_from_file_ttf(file, size, merged)


@contextmanager
def _font(place: int, size: float = 0.0) -> Iterator[None]:
    imgui.push_font(imgui.get_io().fonts.fonts[place], size)
    try:
        yield
    finally:
        imgui.pop_font()


@contextmanager
def mono() -> Iterator[None]:
    with _font(_MONO):
        yield


@contextmanager
def bold(size: float = 0.0) -> Iterator[None]:
    with _font(_BOLD, size):
        yield


def em(count: float) -> float:
    """Pixels in that many lines of text, so that layouts follow the screen's scale."""
    return imgui.get_font_size() * count


def packed(colour: Colour, alpha: float = 1.0) -> int:
    """As draw lists take it."""
    return imgui.color_convert_float4_to_u32(imgui.ImVec4(*colour[:3], colour[3] * alpha))


def heading(text: str) -> None:
    with bold():
        imgui.separator_text(text)


def hint(text: str, colour: Colour = DIM) -> None:
    imgui.push_style_color(imgui.Col_.text, colour)
    imgui.push_text_wrap_pos(0)
    imgui.text_unformatted(text)
    imgui.pop_text_wrap_pos()
    imgui.pop_style_color()


def tip(text: str) -> None:
    """Explains the last item while the mouse rests on it."""
    resting = imgui.HoveredFlags_.for_tooltip | imgui.HoveredFlags_.allow_when_disabled
    if text and imgui.is_item_hovered(resting) and imgui.begin_tooltip():
        imgui.push_text_wrap_pos(em(22))
        imgui.text_unformatted(text)
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


def primary_button(label: str, width: float = 0.0) -> bool:
    imgui.push_style_color(imgui.Col_.button, ACCENT)
    imgui.push_style_color(imgui.Col_.button_hovered, rgb(0xF0C677))
    imgui.push_style_color(imgui.Col_.button_active, rgb(0xC99A45))
    imgui.push_style_color(imgui.Col_.text, INK)
    pressed = imgui.button(label, (width, 0))
    imgui.pop_style_color(4)
    return pressed
