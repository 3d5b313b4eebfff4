"""Each kind of thing's name, colour and icon. The icon tells them apart without the colour."""

from typing import NamedTuple

from imgui_bundle import icons_fontawesome_6 as icons

from vrguide.editor.style import ACCENT, DIM, Colour, rgb
from vrguide.editor.things import Kind

INNER, OUTER, ROUTE, WALKABLE, CURSOR = map(rgb, (0x3DDC6E, 0xFF5347, 0xFFFFFF, 0x2FB8FF, 0xFFE033))
_KEEP_OUT = rgb(0xFF4FC8)


class Look(NamedTuple):
    name: str
    icon: str
    colour: Colour
    meaning: str = ""


LOOKS: dict[Kind, Look] = {
    "site": Look("Site", icons.ICON_FA_LANDMARK, DIM),
    "sky": Look("Sky and fog", icons.ICON_FA_CLOUD_SUN, DIM),
    "visitor": Look("Visitor's start", icons.ICON_FA_FLAG, rgb(0xF2F2F2), "Where every visit begins."),
    "feature": Look("Feature", icons.ICON_FA_LOCATION_DOT, ACCENT, "A stop on the tour, with a story."),
    "activation": Look(
        "Listening point",
        icons.ICON_FA_EAR_LISTEN,
        INNER,
        "The story starts when she enters the green cylinder, and stops if she leaves the red one.",
    ),
    "guide": Look(
        "Guide's point",
        icons.ICON_FA_PERSON,
        rgb(0x5AB0FF),
        "Where he tells the story: best 2 to 3 m from her, and to one side.",
    ),
    "location": Look("Location", icons.ICON_FA_EYE, ACCENT, "What the guide looks and points at."),
    "character": Look("Character", icons.ICON_FA_USER, rgb(0xC79BFF)),
    "object": Look("Object", icons.ICON_FA_CUBE, rgb(0x5FD8CF)),
    "light": Look("Light", icons.ICON_FA_LIGHTBULB, rgb(0xFFF2B0)),
    "sound": Look("Sound", icons.ICON_FA_VOLUME_HIGH, rgb(0xFFB38A)),
    "prop": Look("Prop", icons.ICON_FA_HAMMER, rgb(0x5FD8CF), "A thing that characters can pick up."),
    "place": Look("Place", icons.ICON_FA_CROSSHAIRS, rgb(0xC9CED6), "Something more to point at in a text."),
    "keep_out": Look("Keep-out area", icons.ICON_FA_BAN, _KEEP_OUT, "Nobody walks here, or is led here."),
    "corner": Look("Corner", "", _KEEP_OUT),
    "boundary": Look("Boundary", icons.ICON_FA_DRAW_POLYGON, WALKABLE, "Nobody walks outside it."),
    "edge": Look("Corner", "", WALKABLE),
}
